"""Rules that shrink a hitting-set problem and keep its least weight."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Any

from reductions.solvers.budget import Budget

_COMPARED_UP_TO = 200
"""An element in more sets than this is not tested, which keeps the rules near linear time."""
_WORTH_MORE_RULES = 60
"""Fewer sets than this are solved sooner than they are folded."""
_WORTH_ANOTHER_PASS, _MOST_NEAR = 0.95, 40


class Kernel:
    """A lightest hitting set of ``sets`` is `lifted` to one of the originals, ``weight`` heavier.

    Without ``solving``, only sets of three or more are narrowed; the rest is left to a library.
    """

    def __init__(
        self, sets: Iterable[Iterable[int]], weights: Sequence[int], budget: Budget, solving: bool
    ) -> None:
        self.weight = 0
        self.steps: list[tuple[Any, ...]] = []
        """In order: a rule, the element that it removed, and the elements that justify it."""
        self.sets = dict(enumerate(map(set, dict.fromkeys(map(frozenset, sets)))))
        self._weights, self._solving = weights, solving
        self._sets_of: dict[int, set[int]] = defaultdict(set)
        for number, members in self.sets.items():
            for element in members:
                self._sets_of[element].add(number)
        budget.spend(2 * len(self.sets))
        self._budget, self._waiting = budget, dict.fromkeys(self._sets_of)
        self._exhaust(self._examine)
        before = inf
        while solving and _WORTH_MORE_RULES <= len(self.sets) < before * _WORTH_ANOTHER_PASS:
            # A change can leave an element unconfined that is far from it.
            before, self._waiting = len(self.sets), dict.fromkeys(self._sets_of)
            self._exhaust(self._examine_and_fold)
            for element in list(self._sets_of):
                if 0 < len(self._sets_of[element]) <= _COMPARED_UP_TO and (
                    chain := self._escape(element)
                ):
                    self._take("unconfined", element, *chain)
                    self._exhaust(self._examine_and_fold)

    def lifted(self, hitting: Iterable[int]) -> set[int]:
        chosen = set(hitting)
        for rule, element, *others in reversed(self.steps):
            if rule == "fold":
                chosen.add(others[1] if others[0] in chosen else element)
            elif rule != "drop":
                chosen.add(element)
        return chosen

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

    def _exhaust(self, examine: Callable[[int], None]) -> None:
        while self._waiting:
            elements, self._waiting = self._waiting, {}
            for element in sorted(elements, key=lambda e: len(self._sets_of[e])):
                if 0 < len(self._sets_of[element]) <= _COMPARED_UP_TO:
                    self._budget.spend(2 + len(self._sets_of[element]))
                    examine(element)

    def _examine_and_fold(self, element: int) -> None:
        self._examine(element)
        around = self._partners(element) if len(self._sets_of[element]) == 2 else None
        is_even = all(self._weights[x] == self._weights[element] for x in around or ())
        if around and len(around) == 2 and is_even:
            self._fold(element, *sorted(around, key=lambda x: (-len(self._sets_of[x]), x)))

    def _partners(self, element: int) -> set[int] | None:
        """Its neighbours, if all of its sets are pairs, and not too many."""
        numbers = self._sets_of[element]
        if len(numbers) > _COMPARED_UP_TO or any(len(self.sets[x]) != 2 for x in numbers):
            return None
        return self._closed_neighbourhood(element) - {element}

    def _fold(self, middle: int, kept: int, merged: int) -> None:
        """Some lightest hitting set has both ends or neither, so one end can stand for both."""
        self._take("fold", middle, kept, merged)
        pairs = self._closed_neighbourhood(kept) - {kept}
        self._budget.spend(len(self._sets_of[kept]))
        for number in self._sets_of.pop(merged):
            members = self.sets[number]
            members.discard(merged)
            self._waiting |= dict.fromkeys(members)
            if len(members) == 1 and members <= pairs:
                self._sets_of[self.sets.pop(number).pop()].discard(number)
            else:
                members.add(kept)
                self._sets_of[kept].add(number)

    def _escape(self, element: int) -> list[int] | None:
        """Swaps that refute "every lightest hitting set leaves it out" (Xiao and Nagamochi).

        Take a neighbour of just one element that is left out. They could swap, unless some further
        neighbour of it is left out too. If there is only one such, it must be.
        """
        out, near, chain = {element}, self._closed_neighbourhood(element), list[int]()
        while len(near) <= _MOST_NEAR:
            forced = None
            for inside in sorted(near - out):
                self._budget.spend(1 + min(len(self._sets_of[inside]), _COMPARED_UP_TO) / 2)
                if len(self._sets_of[inside]) > len(near) or not (around := self._partners(inside)):
                    continue
                swaps, further = around & out, around - near
                if len(swaps) == 1 and self._weights[swaps.pop()] <= self._weights[inside]:
                    if not further:
                        return [*chain, inside]
                    if len(further) == 1 and not forced:
                        forced = inside, further.pop()
            if not forced or len(self._sets_of[forced[1]]) > _COMPARED_UP_TO:
                break
            chain.append(forced[0])
            out.add(forced[1])
            near |= self._closed_neighbourhood(forced[1])
        return None

    def _examine(self, element: int) -> None:
        own = [self.sets[number] for number in self._sets_of[element]]
        narrowest, weight = min(map(len, own)), self._weights[element]
        if not self._solving and narrowest <= 2:
            return
        if narrowest == 1:
            self._take("take", element, element)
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
                self._take("take", other, element)
                return

    def _closed_neighbourhood(self, element: int) -> set[int]:
        own = map(self.sets.__getitem__, self._sets_of[element])
        return set().union(*[members for members in own if len(members) == 2])

    def _take(self, rule: str, element: int, *because_of: int) -> None:
        self.steps.append((rule, element, *because_of))
        self.weight += self._weights[element]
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
