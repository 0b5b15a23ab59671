"""The improper agnostic learner for assignments seen as classifiers of clauses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reductions.instances.hypotheses import Clause, Hypothesis


@dataclass(frozen=True)
class ClauseTable(Hypothesis):
    """True on every clause but those listed. The order and repeats of literals do not matter."""

    rejected: frozenset[frozenset[int]]

    def value(self, point: Sequence[int]) -> bool:
        return frozenset(point) not in self.rejected

    __call__ = value

    def formula(self, names: Sequence[str] | None = None) -> str:
        listed = [f"({Clause.of(x).formula(names)})" for x in sorted(map(sorted, self.rejected))]
        return f"every clause but {', '.join(listed)}" if listed else "every clause"


def learn_majority_table(examples: Iterable[tuple[Sequence[int], bool]]) -> ClauseTable:
    """Give each clause its commoner label, and 1 on a tie. No function makes fewer errors."""
    lead: Counter[frozenset[int]] = Counter()
    for clause, label in examples:
        lead[frozenset(clause)] += 1 if label else -1
    return ClauseTable(frozenset(clause for clause, votes in lead.items() if votes < 0))
