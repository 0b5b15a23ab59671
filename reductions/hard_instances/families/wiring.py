"""Random hypergraphs with given degrees and few short cycles.

Even degrees leave a solver no good variable to start from, and without short cycles it learns
little from any small neighbourhood.
"""

from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from random import Random
from typing import TypeVar

from reductions.hard_instances.families.family import need

T = TypeVar("T")

_TRIES_PER_SLOT = 200
_WORK_PER_ROW, _MOST_WORK = 1_000, 1_500_000
"""Rows that repairs may look at. Where there is no room, they would otherwise go on in vain."""


def evenly(items: Iterable[T], amount: int) -> list[T]:
    """So many of the items, each as often as any other to within one."""
    return list(islice(cycle(items), amount))


def wire(
    size: int,
    patterns: Sequence[Sequence[int]],
    pools: Sequence[Sequence[int]],
    rng: Random,
    girth: int = 3,
) -> list[list[int]]:
    """One row of different items from 0..size-1 for each pattern.

    A pattern names the pool that fills each slot of its row, and every pool is used up exactly.
    Cycles through fewer than ``girth`` rows are removed where there is room: with 3, no two rows
    share two items, and with 4 there is no triangle either.
    """
    shuffled = [list(pool) for pool in pools]
    for pool in shuffled:
        rng.shuffle(pool)
    take = [pool.pop for pool in shuffled]
    rows = [[take[pool]() for pool in pattern] for pattern in patterns]
    if rows:
        wiring = _Wiring(size, rows, patterns, rng)
        wiring.separate_repeats()
        for length in range(2, min(girth, wiring.affordable_girth())):
            if not wiring.remove_cycles(length):
                break
    return rows


class _Wiring:
    """Repairs rows by swapping items between slots of one pool, which keeps every degree."""

    def __init__(
        self, size: int, rows: list[list[int]], patterns: Sequence[Sequence[int]], rng: Random
    ) -> None:
        self._rows, self._patterns, self._rng = rows, patterns, rng
        self._rows_with: list[list[int]] = [[] for _ in range(size)]
        for number, row in enumerate(rows):
            for item in row:
                self._rows_with[item].append(number)
        self._work_left = min(_WORK_PER_ROW * len(rows), _MOST_WORK) + 4 * len(rows)

    def affordable_girth(self) -> int:
        """Looking for longer cycles than this would cost more than a constant for each row."""
        neighbours = max(map(len, self._rows_with)) * (len(self._rows[0]) - 1)
        return 5 if neighbours <= 8 else 4 if neighbours <= 20 else 3

    def separate_repeats(self) -> None:
        for number in [i for i, row in enumerate(self._rows) if len(set(row)) < len(row)]:
            for slot in range(len(self._rows[number])):
                need(self._repair(number, slot, 1, 20 * _TRIES_PER_SLOT), "a larger size")

    def remove_cycles(self, length: int) -> bool:
        """Whether all cycles through this many rows were removed."""
        removed = True
        for number in self._suspects(length):
            for slot in range(len(self._rows[number])):
                if self._work_left < 0:
                    return False
                removed &= self._repair(number, slot, length, _TRIES_PER_SLOT)
        return removed

    def _suspects(self, length: int) -> list[int]:
        """At least one row of each cycle of this length, given that there is no shorter cycle."""
        rows = self._rows
        near = [
            [other for number in numbers for other in rows[number] if other != item]
            for item, numbers in enumerate(self._rows_with)
        ]
        found: set[int] = set()
        for item, first in enumerate(near):
            if length == 2:
                suspect = len(set(first)) < len(first)
            else:
                # In a tree, the two-step walks that turn neither back nor within a row end apart.
                second = [other for neighbour in first for other in near[neighbour]]
                if length == 3:
                    within_rows = len(first) * (len(rows[0]) - 2)
                    suspect = sum(map(set(first).__contains__, second)) > within_rows
                else:
                    suspect = len({item, *first, *second}) <= len(second) - len(first) * (
                        len(rows[0]) - 2
                    )
            if suspect:
                found.update(self._rows_with[item])
        return sorted(found)

    def _repair(self, number: int, slot: int, length: int, tries: int) -> bool:
        if not self._on_cycle(number, slot, length):
            return True
        pool, pick = self._patterns[number][slot], self._rng.randrange
        for _ in range(tries):
            other = pick(len(self._rows))
            slots = [i for i, its_pool in enumerate(self._patterns[other]) if its_pool == pool]
            if other == number or not slots:
                continue
            other_slot = slots[pick(len(slots))]
            self._swap(number, slot, other, other_slot)
            if not (
                self._on_cycle(number, slot, length) or self._on_cycle(other, other_slot, length)
            ):
                return True
            self._swap(number, slot, other, other_slot)
        return False

    def _on_cycle(self, number: int, slot: int, length: int) -> bool:
        """Whether the slot is on a cycle through at most this many rows."""
        rows, row = self._rows, self._rows[number]
        reached = {row[slot]}
        for _ in range(length - 1):
            touched = {i for item in reached for i in self._rows_with[item] if i != number}
            self._work_left -= len(touched)
            reached.update(*[rows[i] for i in touched])
        return not reached.isdisjoint(row[:slot] + row[slot + 1 :])

    def _swap(self, first: int, first_slot: int, second: int, second_slot: int) -> None:
        a, b = self._rows[first][first_slot], self._rows[second][second_slot]
        self._rows[first][first_slot], self._rows[second][second_slot] = b, a
        for item, old, new in ((a, first, second), (b, second, first)):
            numbers = self._rows_with[item]
            numbers[numbers.index(old)] = new
