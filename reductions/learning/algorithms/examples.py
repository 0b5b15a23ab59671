"""What a learner is given, and what it gives back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reductions.instances.hypotheses import Hypothesis
from reductions.instances.matrices import Bits, arrays_of, sample_of
from reductions.instances.problems import ClauseAssignment
from reductions.instances.sample import Sample
from reductions.solvers.methods.row_sets import values_on


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled rows: of Booleans, or of the three literals of a clause."""

    rows: Any
    labels: Bits
    variables: int
    names: Sequence[str] | None = None

    @classmethod
    def of(cls, data: Sample | ClauseAssignment) -> "Examples":
        if isinstance(data, Sample):
            return cls(*arrays_of(data), data.dimension, data.names)
        clauses = np.array([clause for clause, _ in data.examples], int).reshape(-1, 3)
        return cls(clauses, np.array([y for _, y in data.examples], np.bool_), data.variables)

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def sample(self) -> Sample:
        return sample_of(self.rows, self.labels, self.names)

    @cached_property
    def pairs(self) -> Sequence[tuple[Any, bool]]:
        """Each point, as a hypothesis takes it, with its label."""
        if self.rows.dtype == np.bool_:
            return tuple(self.sample.examples)
        return tuple(zip(map(tuple, self.rows.tolist()), self.labels.tolist(), strict=True))

    @cached_property
    def copies(self) -> Counter[tuple[Any, bool]]:
        return Counter(self.pairs)

    @property
    def unavoidable_errors(self) -> int:
        """Those of every function, on points that carry both labels."""
        return sum(min(n, self.copies[x, False]) for (x, y), n in self.copies.items() if y)

    def opposite(self) -> "Examples":
        return Examples(self.rows, ~self.labels, self.variables, self.names)

    def errors(self, hypothesis: Hypothesis) -> int:
        return int(np.count_nonzero(values_on(hypothesis, self.rows) != self.labels))


@dataclass
class Fit:
    """The best hypothesis so far. Every count of errors is made here, on the examples."""

    examples: Examples
    hypothesis: Any
    lower: int = 0
    """No hypothesis of the class makes fewer errors."""
    evidence: str = "no count is below 0"
    """What backs the lower bound."""

    def __post_init__(self) -> None:
        self.errors = self.examples.errors(self.hypothesis)

    @property
    def is_open(self) -> bool:
        return self.lower < self.errors

    def offer(self, hypothesis: Hypothesis) -> None:
        if (errors := self.examples.errors(hypothesis)) < self.errors:
            self.hypothesis, self.errors = hypothesis, errors

    def at_least(self, lower: int, evidence: str) -> None:
        if lower > self.lower:
            self.lower, self.evidence = lower, evidence
