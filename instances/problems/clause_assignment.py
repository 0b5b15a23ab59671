from collections.abc import Sequence
from typing import Annotated

from reductions.instances.fields import LabelledClauses, Variables
from reductions.instances.hypotheses import ClauseClassifier, ClauseClassifiers
from reductions.instances.problem import Problem


class ClauseAssignment(Problem):
    """Does an assignment satisfy the three-slot clauses labelled 1, and none labelled 0?"""

    variables: Variables
    examples: Annotated[Sequence[tuple[tuple[int, ...], bool]], LabelledClauses()]

    def witness(self) -> ClauseClassifiers:
        return ClauseClassifiers(self.variables)

    def verify(self, hypothesis: ClauseClassifier) -> bool:
        return all(hypothesis.value(clause) == label for clause, label in self.examples)
