from typing import Any

from reductions.instances.fields import Elements, Sets
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class ExactHittingSet(Problem):
    """Is there a set of elements that has exactly one in each set? This is Karp's "hitting set"."""

    elements: Elements
    sets: Sets

    def witness(self) -> Subset:
        return Subset(self.elements)

    def verify(self, chosen: set[Any]) -> bool:
        return all(sum(x in chosen for x in members) == 1 for members in self.sets)
