from collections.abc import Sequence
from random import Random
from typing import Annotated, Self

from reductions.instances.fields import ClauseList, Variables
from reductions.instances.problem import Problem
from reductions.instances.shapes import Assignment


class NaeThreeSat(Problem, name="nae-3sat"):
    """Does an assignment give each clause, of up to three literals, a true and a false one?"""

    variables: Variables
    clauses: Annotated[Sequence[Sequence[int]], ClauseList(narrowest=1, widest=3)]

    def witness(self) -> Assignment:
        return Assignment(range(1, self.variables + 1))

    def verify(self, assignment: dict[int, bool]) -> bool:
        return all(
            any(assignment[abs(x)] == (x > 0) for x in clause)
            and any(assignment[abs(x)] != (x > 0) for x in clause)
            for clause in self.clauses
        )

    @classmethod
    def random(cls, size: int, rng: Random) -> Self:
        """The answer turns near 2.1 clauses a variable, half as many as for 3-SAT."""
        literals = [sign * variable for variable in range(1, size + 1) for sign in (1, -1)]
        widths = rng.choices((1, 2, 3), (1, 10, 300), k=round(rng.uniform(1, 3) * size))
        return cls(size, [rng.choices(literals, k=width) for width in widths])
