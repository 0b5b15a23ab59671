from reductions.instances.fields import Elements, Sets, holders
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class ExactCover(Problem):
    """Do some of the sets hold every element exactly once? A witness is a set of positions."""

    elements: Elements
    sets: Sets

    def witness(self) -> Subset:
        return Subset(range(len(self.sets)))

    def verify(self, chosen: set[int]) -> bool:
        options = holders(self.elements, self.sets).values()
        return all(sum(i in chosen for i in places) == 1 for places in options)
