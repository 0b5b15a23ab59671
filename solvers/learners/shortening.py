"""Leave out the parts of a formula that a sample gives no reason for."""

from collections.abc import Mapping
from heapq import heapify, heappop, heappush
from typing import Any

from instances.hypotheses import Clause, Cnf, Dnf, Term
from solvers.learners.evaluation import RowSets, complement, row_set
from solvers.learners.matrices import Bits


def shortened(hypothesis: Any, rows: Bits, labels: Bits) -> Any:
    """A formula of the same kind, from some of its literals, that is right wherever it is."""
    if isinstance(hypothesis, Clause | Cnf):
        return complement(shortened(complement(hypothesis), rows, ~labels))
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
