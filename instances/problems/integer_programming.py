from collections.abc import Mapping
from typing import Annotated

from reductions.instances.fields import Inequalities, Variables, Weights
from reductions.instances.problem import Problem
from reductions.instances.shapes import Integers


class IntegerProgramming(Problem):
    """Do integers for the variables 1..n, each from 0 to its limit, satisfy every inequality?

    ``({1: 2, 3: -1}, 1)`` stands for 2·x1 − x3 ≥ 1. The limits are a dict by variable.
    """

    variables: Variables
    inequalities: Inequalities
    limits: Annotated[Mapping[int, int], Weights()]

    def witness(self) -> Integers:
        return Integers(range(1, self.variables + 1), 0, self.limits)

    def verify(self, x: dict[int, int]) -> bool:
        return all(
            sum(c * x[i] for i, c in row.items()) >= bound for row, bound in self.inequalities
        )
