from typing import Any

from reductions.instances.fields import Elements, Sets
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class SetSplitting(Problem):
    """Can the elements be put in two parts so that every set meets both? A witness is one part."""

    elements: Elements
    sets: Sets

    def witness(self) -> Subset:
        return Subset(self.elements)

    def verify(self, part: set[Any]) -> bool:
        return all(
            any(x in part for x in members) and any(x not in part for x in members)
            for members in self.sets
        )
