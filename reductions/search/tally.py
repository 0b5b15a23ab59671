"""Counts of what a search has checked."""

from collections import Counter
from dataclasses import dataclass, field
from operator import add
from typing import Any

from reductions.instances.plain import counted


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
    seconds: float = 0
    """Processor time."""
    checks: Counter[str] = field(default_factory=Counter)
    """How often each of the user's steps said true or false."""
    left_open: Counter[str] = field(default_factory=Counter)
    """Instances on which a step said neither, under "step: reason"."""

    def __post_init__(self) -> None:
        self.checks, self.left_open = Counter(self.checks), Counter(self.left_open)

    def open_for(self, step: str) -> tuple[int, str | None]:
        """On how many instances a step was left open, and the first reason."""
        found = {
            x.partition(": ")[2]: n for x, n in self.left_open.items() if x.startswith(f"{step}: ")
        }
        return sum(found.values()), next(iter(found), None)

    def doubt_about(self, step: str) -> str | None:
        times, reason = self.open_for(step)
        if times:
            return f"{step} is open on {counted(times, 'instance')}: {reason}"
        return None if self.checks[step] else f"{step} was never checked"

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, vars(self).values(), vars(other).values()))

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))
