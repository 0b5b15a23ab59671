"""Rules that shrink a hitting-set problem and keep its least weight."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from reductions.solvers.budget import Budget

_COMPARED_UP_TO = 200
"""An element in more sets than this is not tested, which keeps the rules near linear time."""


class Kernel:
    """``taken`` and a lightest hitting set of ``sets`` make a lightest one of the original sets.

    Without ``solving``, only sets of three or more are narrowed; the rest is left to a library.
    """

    def __init__(
        self, sets: Iterable[Iterable[int]], weights: Sequence[int], budget: Budget, solving: bool
    ) -> None:
        self.taken: set[int] = set()
        self.steps: list[tuple[str, int, int]] = []
        """What was taken or dropped, in order, each with the element that justifies it."""
        self.sets = dict(enumerate(map(set, dict.fromkeys(map(frozenset, sets)))))
        self._weights, self._solving = weights, solving
        self._sets_of: dict[int, set[int]] = defaultdict(set)
        for number, members in self.sets.items():
            for element in members:
                self._sets_of[element].add(number)
        budget.spend(2 * len(self.sets))
        self._waiting = dict.fromkeys(self._sets_of)
        while self._waiting:
            elements, self._waiting = self._waiting, {}
            for element in sorted(elements, key=lambda e: len(self._sets_of[e])):
                if 0 < len(self._sets_of[element]) <= _COMPARED_UP_TO:
                    budget.spend(2 + len(self._sets_of[element]))
                    self._examine(element)

    def components(self) -> list[list[tuple[int, ...]]]:
        """The remaining sets in groups that share no element, smallest first."""
        groups, left = [], dict(self.sets)
        while left:
            group = [left.popitem()[1]]
            reached: set[int] = set()
            for members in group:
                for element in members - reached:
                    reached.add(element)
                    group += (left.pop(n) for n in self._sets_of[element] if n in left)
            groups.append(sorted({tuple(sorted(members)) for members in group}))
        return sorted(groups, key=len)

    def _examine(self, element: int) -> None:
        own = [self.sets[number] for number in self._sets_of[element]]
        narrowest, weight = min(map(len, own)), self._weights[element]
        if not self._solving and narrowest <= 2:
            return
        if narrowest == 1:
            self._take(element, element)
        elif rivals := [
            e for e in set.intersection(*own) if e != element and self._weights[e] <= weight
        ]:
            self._discard(element, rivals[0])
        elif self._solving and max(map(len, own)) == 2:
            self._take_dominating_neighbour(element)

    def _take_dominating_neighbour(self, element: int) -> None:
        """If v is adjacent to u and all its neighbours, a cover without v can swap u for v."""
        closed = self._closed_neighbourhood(element)
        for other in closed:
            if (
                other != element
                and self._weights[other] <= self._weights[element]
                and len(closed) - 1 <= len(self._sets_of[other]) <= _COMPARED_UP_TO
                and closed <= self._closed_neighbourhood(other)
            ):
                self._take(other, element)
                return

    def _closed_neighbourhood(self, element: int) -> set[int]:
        own = map(self.sets.__getitem__, self._sets_of[element])
        return set().union(*[members for members in own if len(members) == 2])

    def _take(self, element: int, because_of: int) -> None:
        self.steps.append(("take", element, because_of))
        self.taken.add(element)
        for number in list(self._sets_of[element]):
            for member in self.sets.pop(number):
                self._sets_of[member].discard(number)
                self._waiting[member] = None

    def _discard(self, element: int, rival: int) -> None:
        """The rival, which is no heavier, is in every set that the element is in."""
        self.steps.append(("drop", element, rival))
        for number in self._sets_of.pop(element):
            members = self.sets[number]
            members.discard(element)
            if len(members) <= 2:
                self._waiting |= dict.fromkeys(members)
