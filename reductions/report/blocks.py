"""The pieces that a result is shown in. Their text is never read as markup."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from reductions.instances.problem import Problem

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Block:
    """One piece."""


@dataclass
class Headline(Block):
    """Opens a result. The text blocks that follow it are its summary."""

    subject: str
    verdict: str | None = None


@dataclass
class Heading(Block):
    text: str


@dataclass
class Text(Block):
    """Prose, which may be wrapped."""

    text: str


@dataclass
class Verbatim(Block):
    """Lines that are not wrapped, so that a formula or a command can be copied whole."""

    text: str


@dataclass
class Table(Block):
    """A cell is text, an integer, None, an `Amount`, or `Shares`."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Any]]


class Amount(str):
    """Text that is aligned as a number is, such as "≥ 1,200"."""


class Shares(dict[str, int]):
    """How many instances had each answer, which a page draws as a bar."""


@dataclass
class Figure(Block):
    """An instance with its witness. Only a page draws it."""

    instance: Problem
    witness: Any = None
    side: str = ""
    answer: str = ""


@dataclass
class Plot(Block):
    """Only a page draws it."""

    svg: Callable[[], str]
    description: str


@dataclass
class Section(Block):
    """Folded on a page. The terminal shows it only if it is open."""

    title: Headline
    blocks: Sequence[Block]
    is_open: bool = True


@dataclass
class OnPage(Block):
    """What a page has room for, and a terminal has not."""

    blocks: Sequence[Block]


@dataclass
class InTerminal(Block):
    """Words for what a page shows as a picture."""

    blocks: Sequence[Block]


@dataclass
class Rendered(Block):
    """Part of a page, drawn where the user's classes were at hand."""

    elements: Sequence[Any]


def texts(*lines: str | None) -> list[Block]:
    """A paragraph for each line that there is."""
    return [Text(line) for line in lines if line]


def shown_in(blocks: Iterable[Block], medium: type[OnPage] | type[InTerminal]) -> list[Block]:
    """The blocks for one medium, unwrapped."""
    kept: list[Block] = []
    for block in blocks:
        if not isinstance(block, OnPage | InTerminal):
            kept.append(block)
        elif isinstance(block, medium):
            kept += shown_in(block.blocks, medium)
    return kept


def harmless(text: object) -> str:
    """With control codes written out, other than tabs and line ends."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))
