from typing import Annotated

from reductions.instances.fields import Bound, Elements, Sets, holders
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class SetPacking(Problem):
    """Are at least k of the sets pairwise disjoint? A witness is a set of positions."""

    elements: Elements
    sets: Sets
    k: Annotated[int, Bound(at_most=False, ceiling=lambda sets: len(sets) + 1)]

    def witness(self) -> Subset:
        return Subset(range(len(self.sets)))

    def verify(self, chosen: set[int]) -> bool:
        rivals = holders(self.elements, self.sets).values()
        disjoint = all(sum(i in chosen for i in places) <= 1 for places in rivals)
        return disjoint and len(chosen) >= self.k
