from reductions.instances.fields import Inequalities, Variables
from reductions.instances.problem import Problem
from reductions.instances.shapes import Assignment


class ZeroOneProgramming(Problem):
    """Do values 0 and 1 for the variables 1..n satisfy every linear inequality?

    ``({1: 2, 3: -1}, 1)`` stands for 2·x1 − x3 ≥ 1. An equation is two inequalities.
    """

    variables: Variables
    inequalities: Inequalities

    def witness(self) -> Assignment:
        return Assignment(range(1, self.variables + 1))

    def verify(self, x: dict[int, bool]) -> bool:
        return all(sum(c * x[i] for i, c in row.items()) >= b for row, b in self.inequalities)
