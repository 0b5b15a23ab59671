"""Break every directed cycle: hit the cycles known so far, then look for more."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import networkx as nx

from reductions.solvers.methods.hitting_sets import HittingSets
from reductions.solvers.run import No, Run

Arc = tuple[Any, Any]


class Feedback:
    """Removing the item ``owners[i]`` removes arc i. Items are numbered from 0 to ``items``."""

    def __init__(self, arcs: Sequence[Arc], owners: Sequence[int], items: int, run: Run) -> None:
        self._arcs, self._owners, self._weights, self._run = arcs, owners, [1] * items, run
        self._cycles = dict.fromkeys(self._short_cycles(()))
        self._hitting = HittingSets(self._cycles, self._weights, run)
        self._best, self._lower = set(owners), 0

    def within(self, k: int) -> set[int] | No:
        try:
            while self._lower <= k < len(self._best):
                removed = self._hitting.within(k)
                if removed is None:
                    self._lower = max(k + 1, self._hitting.lower)
                else:
                    self._repair(removed)
        finally:
            self._run.refuted_bound = self._lower - 1
        return self._best if len(self._best) <= k else No()

    def _repair(self, removed: set[int]) -> None:
        """Remove more items until no cycle is left, and keep the cycles that were met."""
        known = len(self._cycles)
        while cycles := dict.fromkeys(self._short_cycles(removed)):
            self._cycles |= cycles
            removed |= HittingSets(cycles, self._weights, self._run).within(len(cycles)) or set()
        self._best = min(self._best, removed, key=len)
        if len(self._cycles) > known:
            self._hitting = HittingSets(self._cycles, self._weights, self._run)

    def _short_cycles(self, removed: Collection[int]) -> Iterator[tuple[int, ...]]:
        """The owners of a shortest cycle through each arc that lies on none found before it."""
        leaving: dict[Any, list[int]] = defaultdict(list)
        kept = [arc for arc, owner in enumerate(self._owners) if owner not in removed]
        for arc in _cyclic_core(self._arcs, kept):
            leaving[self._arcs[arc][0]].append(arc)
        self._run.budget.spend(3 * len(self._arcs))
        seen: set[int] = set()
        for arcs in leaving.values():
            for arc in arcs:
                if arc not in seen and (cycle := self._cycle_through(arc, leaving)):
                    seen.update(cycle)
                    yield tuple(sorted({self._owners[step] for step in cycle}))

    def _cycle_through(self, first: int, leaving: dict[Any, list[int]]) -> list[int]:
        start, head = self._arcs[first]
        entered_by, queue = {head: first}, [head]
        for vertex in queue:
            if start in entered_by:
                break
            for arc in leaving.get(vertex, ()):
                if (following := self._arcs[arc][1]) not in entered_by:
                    entered_by[following] = arc
                    queue.append(following)
        self._run.budget.spend(len(queue))
        cycle = [entered_by[start]] if start in entered_by else []
        while cycle and cycle[-1] != first:
            cycle.append(entered_by[self._arcs[cycle[-1]][0]])
        return cycle


def _cyclic_core(arcs: Sequence[Arc], kept: list[int]) -> list[int]:
    """The arcs that lie on a cycle."""
    graph = nx.DiGraph([arcs[arc] for arc in kept])
    part = {v: i for i, group in enumerate(nx.strongly_connected_components(graph)) for v in group}
    return [arc for arc in kept if part[arcs[arc][0]] == part[arcs[arc][1]]]
