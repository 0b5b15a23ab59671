from collections.abc import Sequence
from typing import Annotated

from reductions.instances.fields import Bound, Integer, NumberList
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class Knapsack(Problem):
    """Do some (weight, value) items fit the capacity and have a total value of at least k?

    A witness is a set of positions. What Karp calls "knapsack" is `SubsetSum`.
    """

    items: Annotated[Sequence[Sequence[int]], NumberList(width=2)]
    capacity: Annotated[int, Integer(ceiling=lambda items: sum(w for w, _ in items))]
    k: Annotated[int, Bound(at_most=False, ceiling=lambda items: sum(v for _, v in items) + 1)]

    def witness(self) -> Subset:
        return Subset(range(len(self.items)))

    def verify(self, chosen: set[int]) -> bool:
        fits = sum(self.items[i][0] for i in chosen) <= self.capacity
        return fits and sum(self.items[i][1] for i in chosen) >= self.k
