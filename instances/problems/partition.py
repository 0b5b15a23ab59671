from reductions.instances.fields import Numbers
from reductions.instances.logic import Truth, total
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class Partition(Problem):
    """Do some of the numbers add up to as much as the rest? A witness is a set of positions."""

    numbers: Numbers

    def witness(self) -> Subset:
        return Subset(range(len(self.numbers)))

    def verify(self, chosen: set[int]) -> Truth:
        return 2 * total(chosen, lambda i: self.numbers[i]) == total(self.numbers)
