"""Light hitting sets by local search. They are upper bounds, and prove nothing."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from random import Random

from reductions.solvers.budget import Budget

_SAMPLED = 60


class HittingSearch:
    """Swap elements while raising the penalty of sets that stay missed, as in NuMVC."""

    def __init__(
        self, sets: Sequence[Sequence[int]], weights: Sequence[int], budget: Budget
    ) -> None:
        self._sets, self._weights, self._budget = sets, weights, budget
        self._sets_of: dict[int, list[int]] = defaultdict(list)
        for number, members in enumerate(sets):
            for element in members:
                self._sets_of[element].append(number)
        self._penalty = [1] * len(sets)
        self._hits = [0] * len(sets)
        self._hitter_sum = [0] * len(sets)  # names the only element that hits, when there is one
        self._missed = set(range(len(sets)))
        # What a flip changes: the penalty of the sets that an element would hit, or alone hits.
        self._score = {element: len(numbers) for element, numbers in self._sets_of.items()}
        self._changed_at = dict.fromkeys(self._score, 0)
        self._chosen: set[int] = set()
        self._weight = self._step = 0
        self._start_greedily()
        self.best, self.best_weight = set(self._chosen), self._weight

    def improve(self, goal: int, work: float) -> None:
        """Search until the weight is at most the goal, or the work is done."""
        rng, score, weights = Random(self._step), self._score, self._weights
        stop_at, added = self._budget.spent + work, None
        while self.best_weight > goal and self._budget.spent < stop_at:
            self._step += 1
            while self._weight >= self.best_weight - bool(self._missed) and self._chosen:
                candidates = [element for element in self._chosen if element != added]
                if len(candidates) > _SAMPLED:
                    candidates = rng.choices(candidates, k=_SAMPLED)
                self._budget.spend(len(candidates) / 3 + len(self._chosen) / 30)
                self._flip(
                    min(
                        candidates or self._chosen,
                        key=lambda e: (score[e] / weights[e], self._changed_at[e]),
                    )
                )
            if self._missed:
                members = self._sets[rng.choice(list(self._missed))]
                fresh = [e for e in members if self._changed_at[e] < self._step] or members
                added = max(fresh, key=lambda e: (score[e] / weights[e], -self._changed_at[e]))
                self._flip(added)
            for number in self._missed:
                self._penalty[number] += 1
                for element in self._sets[number]:
                    score[element] += 1
            if not self._missed and self._weight < self.best_weight:
                self.best, self.best_weight = set(self._chosen), self._weight

    def _start_greedily(self) -> None:
        queue = [(-score / self._weights[e], e) for e, score in self._score.items()]
        heapify(queue)
        while self._missed:
            promised, element = heappop(queue)
            gain = -self._score[element] / self._weights[element]
            if gain == promised:
                self._flip(element)
            else:
                heappush(queue, (gain, element))
        for element in sorted(self._chosen):
            if not self._score[element]:
                self._flip(element)

    def _flip(self, element: int) -> None:
        # First, so that a limit cannot strike in the middle of a flip.
        self._budget.spend(2 + len(self._sets_of[element]) / 3)
        hits, sums, score, penalty = self._hits, self._hitter_sum, self._score, self._penalty
        change = -1 if element in self._chosen else 1
        self._chosen ^= {element}
        self._weight += change * self._weights[element]
        self._changed_at[element] = self._step
        own = score[element]
        for number in self._sets_of[element]:
            others = hits[number] - (change < 0)
            hits[number] += change
            sums[number] += change * element
            if others == 1:
                score[sums[number] - element * (change > 0)] -= change * penalty[number]
            elif not others:
                self._missed ^= {number}
                for member in self._sets[number]:
                    score[member] -= change * penalty[number]
        score[element] = own
