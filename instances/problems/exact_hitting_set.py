from typing import Any

from reductions.instances.fields import Elements, Sets
from reductions.instances.logic import Truth, count, every, has
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class ExactHittingSet(Problem):
    """Is there a set of elements that has exactly one in each set? This is Karp's "hitting set"."""

    elements: Elements
    sets: Sets

    def witness(self) -> Subset:
        return Subset(self.elements)

    def verify(self, chosen: set[Any]) -> Truth:
        return every(self.sets, lambda members: count(members, lambda x: has(chosen, x)) == 1)
