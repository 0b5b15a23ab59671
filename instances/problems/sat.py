from collections.abc import Sequence
from typing import Annotated

from reductions.instances.fields import ClauseList, Clauses, Variables
from reductions.instances.problem import Problem
from reductions.instances.shapes import Assignment


class Sat(Problem):
    """Does an assignment to the variables 1..n make a literal of every clause true?"""

    variables: Variables
    clauses: Clauses

    def witness(self) -> Assignment:
        return Assignment(range(1, self.variables + 1))

    def verify(self, assignment: dict[int, bool]) -> bool:
        return all(
            any(assignment[x] if x > 0 else not assignment[-x] for x in clause)
            for clause in self.clauses
        )


class ThreeSat(Sat, name="3sat"):
    """Is a formula with one to three literals in each clause satisfiable?"""

    clauses: Annotated[Sequence[Sequence[int]], ClauseList(narrowest=1, widest=3)]
