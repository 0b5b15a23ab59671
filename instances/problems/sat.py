from collections.abc import Sequence
from typing import Annotated

from instances.fields import ClauseList, Clauses, Variables
from instances.hypotheses import ClauseClassifier
from instances.logic import Truth, every
from instances.problem import Problem
from instances.shapes import Assignment


class Sat(Problem):
    """Does an assignment to the variables 1..n make a literal of every clause true?"""

    variables: Variables
    clauses: Clauses

    def witness(self) -> Assignment:
        return Assignment(range(1, self.variables + 1))

    def verify(self, assignment: dict[int, bool]) -> Truth:
        return every(self.clauses, ClauseClassifier(assignment).value)


class ThreeSat(Sat, name="3sat"):
    """Is a formula with one to three literals in each clause satisfiable?"""

    clauses: Annotated[Sequence[Sequence[int]], ClauseList(narrowest=1, widest=3)]
