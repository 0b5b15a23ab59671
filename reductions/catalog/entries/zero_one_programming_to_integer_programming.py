from reductions.catalog.reduction import Reduction
from reductions.instances.problems import IntegerProgramming, ZeroOneProgramming


class ZeroOneProgrammingToIntegerProgramming(Reduction):
    """Inequalities have a solution in zeros and ones iff they have one in integers up to 1.

    The inequalities stay as they are, and every limit is 1.
    """

    source = ZeroOneProgramming
    target = IntegerProgramming
    reference = "A special case"

    @staticmethod
    def overhead(variables: int, inequalities: int, coefficients: int) -> dict[str, int]:
        return {"variables": variables, "inequalities": inequalities, "coefficients": coefficients}

    def construct(self, instance: ZeroOneProgramming) -> IntegerProgramming:
        limits = dict.fromkeys(range(1, instance.variables + 1), 1)
        return IntegerProgramming(instance.variables, instance.inequalities, limits)

    def forward(self, instance: ZeroOneProgramming, x: dict[int, bool]) -> dict[int, int]:
        """True is 1, and false is 0."""
        return {i: 1 if value else 0 for i, value in x.items()}

    def backward(self, instance: ZeroOneProgramming, x: dict[int, int]) -> dict[int, bool]:
        """1 is true, and 0 is false."""
        return {i: value == 1 for i, value in x.items()}

    def example(self) -> ZeroOneProgramming:
        return ZeroOneProgramming(3, [({1: 2, 3: -1}, 1), ({2: 1, 3: 1}, 2)])
