"""Pieces for terminal output. Users' text is never read as markup or as control codes."""

import re
from collections.abc import Iterable
from io import StringIO
from typing import IO, Any

from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from reductions.instances import plain

_STYLES = {
    "holds": "bold green",
    "yes": "green",
    "no": "cyan",
    "violated": "bold red",
    "undecided": "bold yellow",
    "unknown": "yellow",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_PIPED_WIDTH = 140


def console(file: IO[str]) -> Console:
    width = None if file.isatty() else _PIPED_WIDTH
    literal: dict[str, Any] = {"markup": False, "highlight": False, "emoji": False}
    return Console(file=file, width=width, force_jupyter=False, **literal)


def as_text(view: Any) -> str:
    buffer = StringIO()
    console(buffer).print(view, crop=False)
    return "\n".join(line.rstrip() for line in buffer.getvalue().splitlines())


def harmless(text: object) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))


def _one_line(text: object) -> str:
    return harmless(plain.text(str(text)))


def cell(value: object) -> Text:
    """A number with separators, or text; coloured if it is a verdict or an answer."""
    if isinstance(value, Text):
        return value
    text = f"{value:,}" if type(value) is int else _one_line("" if value is None else value)
    return Text(text, _STYLES.get(text, ""), overflow="fold")


def headline(verdict: str, subject: str) -> Text:
    return Text.assemble((verdict, _STYLES.get(verdict, "bold")), ": ", _one_line(subject))


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> Table:
    """Columns of integers are aligned to the right."""
    listed = [list(row) for row in rows]
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(headings):
        numeric = any(type(row[column]) is int for row in listed)
        grid.add_column(cell(heading), justify="right" if numeric else "left", overflow="fold")
    for row in listed:
        grid.add_row(*map(cell, row))
    return grid


class Verbatim:
    """Lines that are not wrapped, so that a formula or a command can be copied whole."""

    def __init__(self, text: object) -> None:
        self._text = harmless(text)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Segment(self._text + "\n")
