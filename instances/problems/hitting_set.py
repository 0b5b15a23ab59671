from typing import Any

from reductions.instances.fields import AtMost, Elements, Sets
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class HittingSet(Problem):
    """Is there a set of at most k elements that meets every set?"""

    elements: Elements
    sets: Sets
    k: AtMost

    def witness(self) -> Subset:
        return Subset(self.elements)

    def verify(self, chosen: set[Any]) -> bool:
        hit = all(any(x in chosen for x in members) for members in self.sets)
        return hit and len(chosen) <= self.k
