from reductions.instances.fields import Numbers
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class Partition(Problem):
    """Do some of the numbers add up to as much as the rest? A witness is a set of positions."""

    numbers: Numbers

    def witness(self) -> Subset:
        return Subset(range(len(self.numbers)))

    def verify(self, chosen: set[int]) -> bool:
        return 2 * sum(self.numbers[i] for i in chosen) == sum(self.numbers)
