"""Whether a threshold function fits some examples, with exact evidence either way."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from math import isfinite

from reductions.instances.hypotheses import Threshold
from reductions.solvers.engines.base import LibraryError
from reductions.solvers.engines.lp import SeparationProgram
from reductions.solvers.methods.columns import Columns, majority, places
from reductions.solvers.methods.exact_lp import CONSTANT, Multipliers, separate_exactly
from reductions.solvers.run import Run

Conflict = Multipliers
"""Examples, by position, with multipliers under which their positives and negatives have the same
sum and the same total multiplier. No threshold function gets all of them right."""

_SEARCH_STEPS_PER_EXAMPLE = 60
_EXAMPLES_PER_COORDINATE = 2
"""With no more than this, one exact solve on all examples beats a solve for every few."""


class Separator:
    """Answers for any subset of some distinct (point, label) pairs."""

    def __init__(self, dimension: int, examples: Sequence[tuple[int, bool]], run: Run) -> None:
        self._dimension, self._examples, self._run = dimension, examples, run
        self._centre = majority([point for point, _ in examples])
        self._labels = [label for _, label in examples]
        self._rows = []
        for point, _ in examples:
            self._rows.append(places(point ^ self._centre))
            run.budget.spend(2 + len(self._rows[-1]) / 4)

    @cached_property
    def _program(self) -> SeparationProgram:
        return SeparationProgram(self._dimension, self._rows, self._labels, self._run)

    def separate(self, dropped: Collection[int] = frozenset()) -> Threshold | Conflict:
        """A function that fits every example but the dropped ones, or a conflict among the rest."""
        guess = self._program.guess(dropped)
        if guess.weights is not None and all(map(isfinite, guess.weights)):
            # With a margin of 1, the last scale leaves room for any rounding.
            for scale in (1, 2, 6, 4 * (1 + max(map(len, self._rows), default=0))):
                *weights, constant = (round(weight * scale) for weight in guess.weights)
                function = self._function(weights, constant)
                if not any(True for _ in self._mistakes(function, dropped)):
                    return function
        return self._separate_exactly(list(guess.conflict), dropped)

    def _separate_exactly(
        self, working: list[int], dropped: Collection[int]
    ) -> Threshold | Conflict:
        """Solve for a few examples, and take in those that the answer gets wrong."""
        working = [example for example in working if example not in dropped]
        while True:
            rows, labels = [self._rows[i] for i in working], [self._labels[i] for i in working]
            multipliers, weights = separate_exactly(rows, labels, self._run.budget)
            if weights is None:
                return self.checked({working[i]: m for i, m in (multipliers or {}).items()})
            dense = [weights.get(place, 0) for place in range(self._dimension)]
            function = self._function(dense, weights.get(CONSTANT, 0))
            mistakes = list(self._mistakes(function, dropped))
            if not mistakes:
                return function
            if not set(working).isdisjoint(mistakes):
                raise LibraryError("exact weights fail on an example that they were made for")
            working += mistakes[:: 1 + len(mistakes) // (2 * self._dimension + 10)]
            kept = [example for example in range(len(self._rows)) if example not in dropped]
            if len(kept) <= _EXAMPLES_PER_COORDINATE * min(self._dimension, len(working)):
                working = kept

    def _function(self, weights: list[int], constant: int) -> Threshold:
        """From weights on the differences from the centre to weights on the coordinates."""
        for place in places(self._centre):
            constant += weights[place]
            weights[place] *= -1
        return Threshold(weights, -constant)

    def _mistakes(self, function: Threshold, dropped: Collection[int]) -> Iterator[int]:
        self._run.budget.spend(len(self._examples))
        for example, (point, label) in enumerate(self._examples):
            if example not in dropped and function.value(point) != label:
                yield example

    def checked(self, conflict: Conflict) -> Conflict:
        balance: Counter[int] = Counter()
        for example, multiplier in conflict.items():
            for place in (*self._rows[example], CONSTANT):
                balance[place] += multiplier if self._labels[example] else -multiplier
        if any(balance.values()) or min(conflict.values(), default=0) <= 0:
            raise LibraryError("a Farkas certificate failed its exact check")
        return conflict

    def small_conflicts(self) -> list[Conflict]:
        """A point with both labels; and two positives with the same sum as two negatives.

        The four are opposite corners of one subcube, so each is found from one corner through the
        pairs that span it. The search stops early on large dense samples, which is safe: a conflict
        that matters is found by `separate`.
        """
        by_label: list[dict[int, int]] = [{}, {}]
        for example, (point, label) in enumerate(self._examples):
            by_label[label][point ^ self._centre] = example
        few, many = sorted(by_label, key=len)
        found = {frozenset((few[point], many[point])) for point in few if point in many}
        columns = Columns(list(few), self._dimension, self._run.budget)
        points, examples = columns.points, list(few.values())
        steps = 50_000 + _SEARCH_STEPS_PER_EXAMPLE * len(self._examples)
        for corner, example in many.items():
            before = steps
            for a, seconds in columns.spanning_pairs(corner) if corner not in few else ():
                steps -= 1 + seconds.bit_count()
                for b in places(seconds):
                    opposite = many.get(points[a] ^ points[b] ^ corner)
                    if opposite is not None:
                        found.add(frozenset((examples[a], examples[b], example, opposite)))
            self._run.budget.spend(2 * (before - steps))
            if steps < 0:
                break
        return [dict.fromkeys(conflict, 1) for conflict in sorted(map(sorted, found))]
