from reductions.instances.fields import AtMost, Elements, Sets, holders
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class SetCover(Problem):
    """Do at most k of the sets hold every element between them? A witness is a set of positions."""

    elements: Elements
    sets: Sets
    k: AtMost

    def witness(self) -> Subset:
        return Subset(range(len(self.sets)))

    def verify(self, chosen: set[int]) -> bool:
        options = holders(self.elements, self.sets).values()
        covered = all(any(i in chosen for i in places) for places in options)
        return covered and len(chosen) <= self.k
