"""Counts of what a search has checked."""

from dataclasses import asdict, dataclass
from operator import add
from typing import Any


@dataclass
class Tally:
    instances: int = 0
    yes: int = 0
    no: int = 0
    undecided: int = 0
    rejected: int = 0
    """Instances outside the precondition, which are not counted among the others."""
    witnesses: int = 0
    fully_mapped: int = 0
    """Yes-instances on which the maps were checked on every witness."""
    independent: int = 0
    """No-instances with a side that was refuted from its definition."""
    by_both: int = 0
    """Instances decided from their definitions, by the two libraries between them."""
    by_pysat: int = 0
    by_ortools: int = 0
    by_tuned: int = 0
    slow: int = 0
    """Constructions whose time was charged as work."""
    source_length: int = 0
    target_length: int = 0
    construct_seconds: float = 0
    work: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, vars(self).values(), vars(other).values()))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
