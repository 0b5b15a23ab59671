from reductions.instances.fields import Elements, Sets, holders
from reductions.instances.logic import Truth, count, every, has
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class ExactCover(Problem):
    """Do some of the sets hold every element exactly once? A witness is a set of positions."""

    elements: Elements
    sets: Sets

    def witness(self) -> Subset:
        return Subset(range(len(self.sets)))

    def verify(self, chosen: set[int]) -> Truth:
        options = holders(self.elements, self.sets).values()
        return every(options, lambda places: count(has(chosen, i) for i in places) == 1)
