from collections import Counter

from reductions.catalog.reduction import Reduction
from reductions.instances.problems import Sat, ZeroOneProgramming


class SatToZeroOneProgramming(Reduction):
    """A formula is satisfiable iff the inequalities have a solution in zeros and ones.

    Write 1 − x for ¬x. Each clause says that its literals add up to at least 1.
    """

    source = Sat
    target = ZeroOneProgramming
    reference = "Karp (1972), with inequalities in place of equations"

    @staticmethod
    def overhead(variables: int, clauses: int, literals: int) -> dict[str, int]:
        return {"variables": variables, "inequalities": clauses, "coefficients": literals}

    def construct(self, instance: Sat) -> ZeroOneProgramming:
        inequalities = []
        for clause in instance.clauses:
            coefficients = Counter(x for x in clause if x > 0)
            negated = [-x for x in clause if x < 0]
            coefficients.subtract(negated)
            inequalities.append((coefficients, 1 - len(negated)))
        return ZeroOneProgramming(instance.variables, inequalities)

    def forward(self, instance: Sat, assignment: dict[int, bool]) -> dict[int, bool]:
        """True is 1, and false is 0."""
        return assignment

    def backward(self, instance: Sat, solution: dict[int, bool]) -> dict[int, bool]:
        """1 is true, and 0 is false."""
        return solution

    def example(self) -> Sat:
        return Sat(3, [(1, -2, 3), (-1, -3), (2,)])
