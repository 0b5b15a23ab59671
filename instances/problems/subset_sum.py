from reductions.instances.fields import Number, Numbers
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class SubsetSum(Problem):
    """Do some of the numbers add up to the total? A witness is a set of positions."""

    numbers: Numbers
    total: Number

    def witness(self) -> Subset:
        return Subset(range(len(self.numbers)))

    def verify(self, chosen: set[int]) -> bool:
        return sum(self.numbers[i] for i in chosen) == self.total
