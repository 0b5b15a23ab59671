from typing import Any

from reductions.instances.fields import Elements, Sets
from reductions.instances.logic import Truth, every, has, not_, some
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class SetSplitting(Problem):
    """Can the elements be put in two parts so that every set meets both? A witness is one part."""

    elements: Elements
    sets: Sets

    def witness(self) -> Subset:
        return Subset(self.elements)

    def verify(self, part: set[Any]) -> Truth:
        inside = {element: has(part, element) for element in self.elements}.__getitem__
        return every(
            self.sets, lambda members: some(members, inside) & not_(every(members, inside))
        )
