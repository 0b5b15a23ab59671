from reductions.catalog.reduction import Reduction
from reductions.instances.problems import MaxSat, Sat


class SatToMaxSat(Reduction):
    """A formula of m clauses is satisfiable iff some assignment satisfies m of them.

    The formula stays as it is.
    """

    source = Sat
    target = MaxSat
    reference = "A special case"

    @staticmethod
    def overhead(variables: int, clauses: int, literals: int) -> dict[str, int]:
        return {"variables": variables, "clauses": clauses, "literals": literals, "k": clauses}

    def construct(self, instance: Sat) -> MaxSat:
        return MaxSat(instance.variables, instance.clauses, len(instance.clauses))

    def forward(self, instance: Sat, assignment: dict[int, bool]) -> dict[int, bool]:
        """The same assignment."""
        return assignment

    def backward(self, instance: Sat, assignment: dict[int, bool]) -> dict[int, bool]:
        """The same assignment."""
        return assignment

    def example(self) -> Sat:
        return Sat(3, [(1, -2, 3), (-1, -3), (2,)])
