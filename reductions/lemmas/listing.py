"""What lemmas say, without checking them."""

from dataclasses import dataclass
from typing import Any

from reductions.catalog.claim import steps_of
from reductions.lemmas.finding import LemmaLike, find_lemmas
from reductions.lemmas.lemma import Lemma, statement_of
from reductions.report.blocks import Block, Table
from reductions.report.result import Result


@dataclass
class LemmaListing(Result):
    lemmas: list[type[Lemma]]

    def to_json(self) -> dict[str, Any]:
        entries = [
            {
                "id": lemma.id,
                "statement": statement_of(lemma),
                "reference": lemma.reference,
                "expected": lemma.expected,
                "corrected": lemma.corrected,
                "steps": [{"name": name, "claim": x.claim} for name, x in steps_of(lemma).items()],
            }
            for lemma in self.lemmas
        ]
        return {"lemmas": entries}

    def blocks(self) -> list[Block]:
        rows = [(x.id, x.expected, statement_of(x)) for x in self.lemmas]
        return [Table(("id", "expected", "statement"), rows)]


def describe_lemmas(*names: LemmaLike) -> LemmaListing:
    """The statements and steps of these lemmas. With no names, the papers'."""
    return LemmaListing(find_lemmas(names))
