"""A hypothesis's values on many rows at once."""

from collections.abc import Iterable
from functools import reduce
from operator import and_, or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reductions.instances.hypotheses import Clause, Cnf, Dnf, Hypothesis, Term, Threshold
from reductions.instances.matrices import Bits, packed, unpacked

_CELLS_PER_BLOCK = 4_000_000


def complement(formula: Any) -> Any:
    """By De Morgan's laws: a term for a clause, a DNF for a CNF, and the other way round."""
    if isinstance(formula, Term | Clause):
        return (Clause if isinstance(formula, Term) else Term)(formula.negated, formula.positive)
    return (Cnf if isinstance(formula, Dnf) else Dnf)([complement(x) for x in formula.parts])


class RowSets:
    """For each literal, the rows that satisfy it, as a mask of their positions."""

    def __init__(self, rows: Bits) -> None:
        self.everyone = (1 << len(rows)) - 1
        # Folding eight rows into one byte first leaves an eighth as much to transpose.
        folded = np.zeros(((len(rows) + 7) // 8, rows.shape[1]), np.uint8)
        for place in range(8):
            some = rows[place::8].view(np.uint8)
            folded[: len(some)] |= some * np.uint8(1 << place)
        self.of: dict[int, int] = {}
        for variable, column in enumerate(np.ascontiguousarray(folded.T), start=1):
            self.of[variable] = int.from_bytes(column.tobytes(), "little")
            self.of[-variable] = self.everyone ^ self.of[variable]

    def of_all(self, literals: Iterable[int]) -> int:
        return reduce(and_, map(self.of.__getitem__, literals), self.everyone)

    def of_any(self, terms: Iterable[Term]) -> int:
        return reduce(or_, (self.of_all(term.literals) for term in terms), 0)


def row_set(chosen: Bits) -> int:
    return packed(chosen[None])[0]


def values_on(hypothesis: Hypothesis, rows: Any) -> Bits:
    """``rows`` is a Boolean matrix or, for a classifier of clauses, a matrix of literals."""
    if isinstance(hypothesis, Clause | Cnf):
        return ~values_on(complement(hypothesis), rows)
    if isinstance(hypothesis, Term | Dnf):
        terms = hypothesis.terms if isinstance(hypothesis, Dnf) else [hypothesis]
        return unpacked([RowSets(rows).of_any(terms)], len(rows)).reshape(-1)
    if isinstance(hypothesis, Threshold) and adds_exactly_in_floats(hypothesis):
        return weighted_sums(rows, np.array(hypothesis.weights, float)) >= int(hypothesis.threshold)
    points = packed(rows) if rows.dtype == np.bool_ else rows.tolist()
    return np.array([hypothesis.value(point) for point in points], np.bool_)


def weighted_sums(rows: Bits, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    blocks = np.array_split(rows, 1 + rows.size // _CELLS_PER_BLOCK)
    return np.concatenate([block @ weights for block in blocks])


def adds_exactly_in_floats(function: Threshold) -> bool:
    numbers = [*function.weights, function.threshold]
    return all(type(x) is int for x in numbers) and sum(map(abs, numbers)) < 2**53
