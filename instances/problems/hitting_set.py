from typing import Any

from reductions.instances.fields import AtMost, Elements, Sets
from reductions.instances.logic import Truth, every, has, size, some
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class HittingSet(Problem):
    """Is there a set of at most k elements that meets every set?"""

    elements: Elements
    sets: Sets
    k: AtMost

    def witness(self) -> Subset:
        return Subset(self.elements)

    def verify(self, chosen: set[Any]) -> Truth:
        inside = {element: has(chosen, element) for element in self.elements}.__getitem__
        return every(self.sets, lambda members: some(members, inside)) & (size(chosen) <= self.k)
