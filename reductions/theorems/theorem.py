"""A proof for every size: how it is found, and how it reads."""

from dataclasses import dataclass, field
from typing import Any

from reductions.instances.fields import ClauseList, Integer, SetList, SimpleGraph
from reductions.instances.fields.formulas import VariableCount
from reductions.instances.fields.set_systems import ElementList
from reductions.instances.plain import counted
from reductions.instances.problem import Problem, layout
from reductions.report.blocks import (
    Block,
    Heading,
    Headline,
    OnPage,
    Section,
    Table,
    Verbatim,
    texts,
)

_LIMITS = "Limits on size, time and memory are left aside."


class Obstacle(Exception):
    """Why there is no proof for every size."""


@dataclass
class Settled:
    """An obligation, and the questions to a solver that established it."""

    name: str
    words: str
    scripts: list[str]
    uses: list[str]

    @property
    def how(self) -> str:
        return " and ".join(self.uses or ["logic"]) if self.scripts else "simplification"

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "claim": self.words,
            "by": self.how,
            "questions": len(self.scripts),
        }


@dataclass
class Theorem:
    covers: str
    degree: int
    """Of a polynomial in the source's size that bounds the target's."""
    obligations: list[Settled] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    compared: int = 0
    """On how many instances what was read was compared with real runs."""
    solver: str = "Z3"

    @property
    def trusted(self) -> str:
        return (
            f"Trusted: {self.solver}, the rules for sums, and the reading of the Python, "
            f"which agreed with real runs on {counted(self.compared, 'instance')}. {_LIMITS}"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "covers": self.covers,
            "degree": self.degree,
            "obligations": [x.to_json() for x in self.obligations],
            "assumptions": self.assumptions,
            "compared": self.compared,
        }

    def blocks(self) -> list[Block]:
        rows = [(number, x.words, x.how) for number, x in enumerate(self.obligations, 1)]
        questions = [
            Section(Headline(f"{number}. {x.words}"), list(map(Verbatim, x.scripts)), is_open=False)
            for number, x in enumerate(self.obligations, 1)
            if x.scripts
        ]
        return [
            Table(("", "shown", "by"), rows),
            *texts(
                "So the source is a yes exactly when the target is.",
                f"Assumed: {' '.join(self.assumptions) or 'nothing.'}",
                self.trusted,
            ),
            OnPage([Heading("The questions, in SMT-LIB"), *questions] if questions else []),
        ]


def scope_in_words(problem: type[Problem]) -> str:
    """Such as "every graph and every k"."""
    parts = []
    for name, kind in layout(problem).kinds.items():
        if isinstance(kind, Integer) and kind.fixed is not None:
            parts.append(f"{name} = {kind.fixed}")
        elif isinstance(kind, ClauseList | SetList):
            parts.append("every formula" if isinstance(kind, ClauseList) else "every set system")
        elif not isinstance(kind, VariableCount | ElementList):
            is_one = isinstance(kind, Integer | SimpleGraph) or not name.endswith("s")
            parts.append(f"every {name}" if is_one else f"all {name}")
    *first, last = parts or ["every instance"]
    return f"{', '.join(first)} and {last}" if first else last
