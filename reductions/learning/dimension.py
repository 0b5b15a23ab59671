"""A class's VC dimension, with a shattered set as its witness."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

from reductions.instances.plain import counted
from reductions.learning.capacity.classes import class_named
from reductions.learning.capacity.shattering import search_dimension
from reductions.report.result import Result
from reductions.solvers.budget import Budget
from reductions.solvers.decide import Solver
from reductions.solvers.methods.row_sets import complement

_MOST_SHOWN = 16


@dataclass
class DimensionResult(Result):
    title: str
    size: int
    shattered: list[str]
    """The points, first coordinate first; or the clauses."""
    hypotheses: dict[str, Any]
    """For labellings of those points, such as "0110", a hypothesis that gives it. A class that is
    closed under ∧ or ∨ lists only the labellings from which the others follow."""
    upper_bound: int
    evidence: str
    """Why no larger set is shattered."""
    seconds: float

    @property
    def dimension(self) -> int | None:
        """None if the search stopped between ``len(shattered)`` and the upper bound."""
        return self.upper_bound if self.upper_bound == len(self.shattered) else None

    def to_json(self) -> dict[str, Any]:
        return {
            "class": self.title,
            "size": self.size,
            "dimension": self.dimension,
            "bounds": [len(self.shattered), self.upper_bound],
            "shattered": self.shattered,
            "hypotheses": {labels: str(h) for labels, h in self.hypotheses.items()},
            "evidence": self.evidence,
            "seconds": round(self.seconds, 4),
        }

    def __rich__(self) -> Any:
        from rich.console import Group

        from reductions.report.terminal import Verbatim, headline, table

        subject, found = f"{self.title} on {counted(self.size, 'variable')}", len(self.shattered)
        if self.dimension is None:
            top = headline("undecided", f"{subject} has VC dimension {found} to {self.upper_bound}")
        else:
            top = headline(f"VC dimension {found}", subject)
        checked = f"Checked: a hypothesis for each of {counted(len(self.hypotheses), 'labelling')}"
        if found and len(self.hypotheses) < 1 << found:
            checked += "; the class is closed under ∧ or ∨, which gives the others"
        lines = [
            f"Shattered: {', '.join(self.shattered) or 'no set was found in time'}",
            checked,
            f"At most {self.upper_bound}: {self.evidence}",
        ]
        parts: list[Any] = [top, *map(Verbatim, lines)]
        if 0 < len(self.hypotheses) <= _MOST_SHOWN:
            parts += ["", table(("labels", "hypothesis"), sorted(self.hypotheses.items()))]
        return Group(*parts)


def vcdim(
    name: str,
    size: int,
    *,
    k: int | None = None,
    engine: str = "auto",
    timeout: float | None = None,
) -> DimensionResult:
    """The VC dimension of a class on so many variables.

    >>> vcdim("threshold", 3).dimension
    4
    """
    started, functions = perf_counter(), class_named(name, size, k)
    found = search_dimension(functions, Solver(engine, Budget(timeout)))
    hypotheses = {}
    for labelling, hypothesis in found.hypotheses.items():
        if functions.negated:
            labelling, hypothesis = ~labelling, complement(hypothesis)
        hypotheses["".join(str(labelling >> i & 1) for i in range(found.lower))] = hypothesis
    points, seconds = list(map(functions.point_text, found.points)), perf_counter() - started
    return DimensionResult(
        functions.title, size, points, hypotheses, found.upper, found.evidence, seconds
    )
