"""Leave out the parts of a formula that a sample gives no reason for."""

from collections.abc import Mapping
from heapq import heapify, heappop, heappush
from typing import Any

import numpy as np

from reductions.instances.hypotheses import Clause, Cnf, Dnf, Term, Threshold
from reductions.instances.matrices import Bits
from reductions.solvers.methods.row_sets import (
    RowSets,
    adds_exactly_in_floats,
    complement,
    row_set,
    weighted_sums,
)


def shortened(hypothesis: Any, rows: Bits, labels: Bits) -> Any:
    """A hypothesis of the same kind, with fewer literals or smaller weights, that is right on
    every example on which this one is."""
    if isinstance(hypothesis, Clause | Cnf):
        return complement(shortened(complement(hypothesis), rows, ~labels))
    if isinstance(hypothesis, Threshold) and adds_exactly_in_floats(hypothesis):
        return _with_small_weights(hypothesis, rows, labels)
    if not isinstance(hypothesis, Term | Dnf):
        return hypothesis
    sets, positives = RowSets(rows), row_set(labels)
    terms = hypothesis.terms if isinstance(hypothesis, Dnf) else [hypothesis]
    accepted = sets.of_any(terms)
    rejected_negatives = sets.everyone & ~accepted & ~positives

    def fewer_literals(term: Term) -> Term:
        return Term.of(_greedy_cover(rejected_negatives, {x: sets.of[-x] for x in term.literals}))

    if isinstance(hypothesis, Term):
        return fewer_literals(hypothesis)
    reach = {place: sets.of_all(term.literals) for place, term in enumerate(terms)}
    return Dnf([fewer_literals(terms[i]) for i in _greedy_cover(accepted & positives, reach)])


def _with_small_weights(function: Threshold, rows: Bits, labels: Bits) -> Threshold:
    """Zero each weight that can be spared, and round the rest as coarsely as will do."""
    weights = np.array(function.weights, float)
    sums = weighted_sums(rows, weights)
    right = (sums >= function.threshold) == labels
    above, below = right & labels, right & ~labels
    if not (above.any() and below.any()):
        return Threshold([0] * len(weights), int(not above.any()))

    def separates(sums: Any) -> bool:
        return bool(sums[above].min() > sums[below].max())

    for place in np.argsort(abs(weights), kind="stable").tolist():
        if weights[place] and separates(without := sums - weights[place] * rows[:, place]):
            sums, weights[place] = without, 0
    largest, coarse = abs(weights).max(), 1
    while not separates(
        sums := weighted_sums(rows, rounded := np.rint(weights * (coarse / largest)))
    ):
        coarse = min(coarse + 1 + coarse // 4, largest)
    return Threshold(map(int, rounded), int(sums[below].max()) + 1)


def _greedy_cover(wanted: int, sets: Mapping[int, int]) -> list[int]:
    """Keys of sets that cover the mask. A set's gain only falls, so it is recounted when on top."""
    heap = [(-(members & wanted).bit_count(), key) for key, members in sets.items()]
    heapify(heap)
    chosen = []
    while wanted:
        stale, key = heappop(heap)
        gain = (sets[key] & wanted).bit_count()
        if gain == -stale:
            chosen.append(key)
            wanted &= ~sets[key]
        elif gain:
            heappush(heap, (-gain, key))
    return chosen
