from instances.fields import Numbers
from instances.logic import Truth, total
from instances.problem import Problem
from instances.shapes import Subset


class Partition(Problem):
    """Do some of the numbers add up to as much as the rest? A witness is a set of positions."""

    numbers: Numbers

    def witness(self) -> Subset:
        return Subset(range(len(self.numbers)))

    def verify(self, chosen: set[int]) -> Truth:
        return 2 * total(chosen, lambda i: self.numbers[i]) == total(self.numbers)
