"""A problem's families, as ``generate --families`` shows them."""

from dataclasses import dataclass
from typing import Any

from reductions.hard_instances.families.family import Family
from reductions.report.blocks import Block, Headline, OnPage, Table
from reductions.report.result import Result

_HEADINGS = ("family", "answers", "summary", "weakness")


@dataclass(frozen=True)
class FamilyList(Result):
    problem: str
    families: list[Family]

    def to_json(self) -> dict[str, Any]:
        return {"families": [dict(zip(_HEADINGS, row, strict=True)) for row in self._rows()]}

    def blocks(self) -> list[Block]:
        return [OnPage([Headline(f"Families of {self.problem}")]), Table(_HEADINGS, self._rows())]

    def _rows(self) -> list[tuple[str, ...]]:
        return [
            (x.name, ", ".join(x.answers) or "by solving", x.summary, x.weakness)
            for x in self.families
        ]
