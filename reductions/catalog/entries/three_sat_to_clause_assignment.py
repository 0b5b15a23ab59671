from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import ClauseClassifier
from reductions.instances.problems import ClauseAssignment, ThreeSat


class ThreeSatToClauseAssignment(Reduction, name="3sat-to-clause-assignment"):
    """A 3-CNF formula is satisfiable iff some assignment, seen as a classifier of clauses, is
    consistent with the sample.

    Each clause is a positive example. A short clause repeats its last literal to fill three slots.
    """

    source = ThreeSat
    target = ClauseAssignment
    reference = "'Computational Complexity of Binary Classification'"

    @staticmethod
    def overhead(variables: int, clauses: int) -> dict[str, int]:
        return {"variables": variables, "examples": clauses}

    def construct(self, instance: ThreeSat) -> ClauseAssignment:
        examples = [((*c, c[-1], c[-1])[:3], True) for c in instance.clauses]
        return ClauseAssignment(instance.variables, examples)

    def forward(self, instance: ThreeSat, assignment: dict[int, bool]) -> ClauseClassifier:
        """The hypothesis is the assignment."""
        return ClauseClassifier(assignment)

    def backward(self, instance: ThreeSat, h: ClauseClassifier) -> dict[int, bool]:
        """The assignment is the hypothesis."""
        return h.assignment  # type: ignore[return-value]

    def example(self) -> ThreeSat:
        return ThreeSat(3, [(1, 2, -3), (-1, 3), (-2,)])
