from reductions.instances.fields import AtMost, Elements, Sets, holders
from reductions.instances.logic import Truth, any_of, every, has, size
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class SetCover(Problem):
    """Do at most k of the sets hold every element between them? A witness is a set of positions."""

    elements: Elements
    sets: Sets
    k: AtMost

    def witness(self) -> Subset:
        return Subset(range(len(self.sets)))

    def verify(self, chosen: set[int]) -> Truth:
        options = holders(self.elements, self.sets).values()
        covered = every(options, lambda places: any_of(has(chosen, i) for i in places))
        return covered & (size(chosen) <= self.k)
