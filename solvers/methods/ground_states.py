"""The least value of a quadratic function of bits, and every state that has it.

Branch and bound, on thousands of partial states at a time. The bound for the bits that are still
free is the minimum of the same problem on those bits alone, with the earlier ones held at a
reference value (a "Russian doll"), so the suffixes are solved first, shortest first.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from reductions.solvers.budget import Budget, OutOfBudget

Weights = Mapping[tuple[int, ...], int]
"""By the positions of one bit, or of two."""
State = tuple[int, ...]

_WITHOUT_DOLLS = 13
_CHUNK = 4096
_SUM_BITS = 58
_FIRST_SHARE = 60_000
_STEP_WORK, _CELLS_PER_WORK = 50, 100


class Landscape:
    def __init__(self, size: int, weights: Weights, budget: Budget) -> None:
        self._size, self._weights, self._budget = size, weights, budget
        budget.spend(50 + size * size / 4 + len(weights))
        whole = sum(map(abs, weights.values()))
        # Larger weights lose their last digits. States near the best are then compared exactly.
        shift = max(whole.bit_length() - _SUM_BITS, 0)
        self._slack = 2 * len(weights) * bool(shift)
        kind = np.int32 if whole < 1 << 27 else np.int64
        fields, couplings = np.zeros(size, kind), np.zeros((size, size), kind)
        for places, weight in weights.items():
            doubled = 2 * (weight >> shift)  # So that a reference of one half stays whole.
            if len(places) == 1:
                fields[places[0]] = doubled
            else:
                couplings[places] = couplings[places[::-1]] = doubled
        self._order = _tightly_first(couplings) if size > _WITHOUT_DOLLS else list(range(size))
        self._fields, self._couplings = fields[self._order], couplings[self._order][:, self._order]

    def cost(self, state: State) -> int:
        self._budget.spend(2 + len(self._weights) / 10)
        return sum(w for at, w in self._weights.items() if state[at[0]] and state[at[-1]])

    @cached_property
    def good_state(self) -> State:
        """One that no single flip improves."""
        start = np.zeros(self._size, self._fields.dtype)
        return self._unordered(_descended(self._fields, self._couplings, start)[1])

    @cached_property
    def ground_state(self) -> State:
        dolls = self._dolls
        return (
            min(self._near_ground(), key=self.cost) if self._slack else self._unordered(dolls.best)
        )

    def ground_states(self) -> Iterator[State]:
        least = self.cost(self.ground_state)
        return (x for x in self._near_ground() if not self._slack or self.cost(x) == least)

    def _near_ground(self) -> Iterator[State]:
        dolls = self._dolls
        for _, states in dolls.leaves(0, [dolls.minima[0] + self._slack], self._slack):
            yield from map(self._unordered, states)

    def _unordered(self, bits: Any) -> State:
        state = np.empty(self._size, np.int8)
        state[self._order] = bits
        return tuple(state.tolist())

    @cached_property
    def _dolls(self) -> "_Dolls":
        """Which reference bounds best depends on the function, so they take turns."""
        is_a_cut = not (2 * self._fields + self._couplings.sum(axis=1)).any()
        halves = (1,) if is_a_cut else (0, 1, 2) if self._size > _WITHOUT_DOLLS else (0,)
        rivals = [_Dolls(self._fields, self._couplings, x, self._budget) for x in halves]
        share = _FIRST_SHARE
        while len(rivals) > 1:
            for rank, dolls in enumerate(sorted(rivals, key=lambda x: -len(x.minima))):
                with suppress(OutOfBudget), self._budget.limited(work=share / (4 if rank else 1)):
                    return dolls.solved()
                self._budget.spend(0)
            share *= 2
        return rivals[0].solved()


class _Dolls:
    def __init__(self, fields: Any, couplings: Any, halves: int, budget: Budget) -> None:
        self._couplings, self._budget, self._size = couplings, budget, len(fields)
        earlier = np.cumsum(couplings, axis=0, dtype=fields.dtype) - couplings
        self._reference = fields + earlier // 2 * halves
        """Row d has the linear terms of the doll that starts at bit d."""
        later = np.triu(couplings)
        self._falls = np.minimum(later, 0).sum(axis=1, dtype=fields.dtype)
        self._rises = np.maximum(later, 0).sum(axis=1, dtype=fields.dtype)
        self._is_symmetric = halves == 1 and not (2 * fields + couplings.sum(axis=1)).any()
        self.minima = {self._size: 0}
        self.best = np.zeros(0, fields.dtype)

    def solved(self) -> "_Dolls":
        is_small = self._size <= _WITHOUT_DOLLS
        while first := min(self.minima):
            start = 0 if is_small else first - 1
            fields, couplings = self._reference[start, start:], self._couplings[start:, start:]
            guess = np.concatenate([np.zeros(first - start, fields.dtype), self.best])
            least, best = _descended(fields, couplings, guess)
            limit = [least - 1]
            for costs, states in self.leaves(start, limit, 0, self._is_symmetric):
                least, best = int(costs.min()), states[costs.argmin()]
                limit[0] = least - 1
            self.minima[start], self.best = least, best.astype(fields.dtype)
        return self

    def leaves(
        self, start: int, limit: list[int], slack: int, halved: bool = False
    ) -> Iterator[tuple[Any, Any]]:
        """Costs and states of a doll within the limit, which the caller may lower on the way.

        States that one flip improves by more than the slack may be left out. With ``halved``, so
        are those whose first bit is set.
        """
        fields = self._reference[start : start + 1, start:] if self._size else np.zeros((1, 0))
        stack: list[Any] = [(start, np.zeros(1, fields.dtype), fields, None, 0)]
        while stack:
            depth, costs, fields, trail, offset = stack.pop()
            self._budget.spend(_STEP_WORK + fields.size / _CELLS_PER_WORK * 2)
            if depth == self._size:
                if len(kept := np.flatnonzero(costs <= limit[0])):
                    yield costs[kept], _states(trail, kept + offset, depth - start)
                continue
            own = fields[:, 0]
            off = np.flatnonzero(own >= -slack - self._rises[depth])
            on = np.flatnonzero(own <= slack - self._falls[depth])[
                : 0 if halved and depth == start else None
            ]
            parents = np.concatenate([off, on])
            costs, fields = costs[parents], fields[parents, 1:]
            costs[len(off) :] += own[on]
            fields[len(off) :] += self._couplings[depth, depth + 1 :]
            kept = np.flatnonzero(costs + self._bound(depth + 1, fields) <= limit[0])
            trail = trail, parents[kept] + offset, kept >= len(off)
            for first in range(0, len(kept), _CHUNK):
                some = kept[first : first + _CHUNK]
                stack.append((depth + 1, costs[some], fields[some], trail, first))

    def _bound(self, depth: int, fields: Any) -> Any:
        """The least that the bits from this depth on can add."""
        if depth == self._size:
            return 0
        if depth in self.minima:
            changes = np.minimum(fields - self._reference[depth, depth:], 0)
            bound = np.einsum("ij->i", changes) + self.minima[depth]
            if self._is_symmetric:
                return bound
        alone = np.einsum("ij->i", np.minimum(fields + self._falls[depth:], 0))
        return np.maximum(alone, bound) if depth in self.minima else alone


def _states(trail: Any, rows: Any, length: int) -> Any:
    """Follow each row's parents back, to read off its bits."""
    states = np.empty((len(rows), length), np.int8)
    for place in reversed(range(length)):
        trail, parents, bits = trail
        states[:, place], rows = bits[rows], parents[rows]
    return states


def _descended(fields: Any, couplings: Any, bits: Any) -> tuple[int, Any]:
    """The cost and the state that a limited number of steepest flips lead to."""
    felt = fields + couplings @ bits
    for _ in range(2 * len(bits)):
        changes = felt * (1 - 2 * bits)
        if changes[place := changes.argmin()] >= 0:
            break
        felt = felt + couplings[place] * (1 - 2 * bits[place])
        bits[place] ^= 1
    return int((fields + felt) @ bits) // 2, bits


def _tightly_first(couplings: Any) -> list[int]:
    """Each next bit is the one most strongly tied to those before it."""
    strengths = np.abs(couplings).astype(float)
    pull, order = strengths.sum(axis=1) / (2 * len(couplings)), []
    for _ in range(len(couplings)):
        order.append(chosen := int(pull.argmax()))
        pull += strengths[chosen]
        pull[chosen] = -np.inf
    return order
