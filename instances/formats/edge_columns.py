"""Which columns of an edge list hold the edges, and whether it is an edge list at all.

Almost any text can be read as edges, so whatever looks like something else is refused.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from instances.errors import InputError
from instances.formats.cells import is_number
from instances.formats.contents import vertex_name
from instances.formats.rows import Row
from instances.formats.source import Source, quoted

_TAIL = re.compile(r"(source|src|from|tail)[ _]?(node|vertex)?[ _]?(id)?|(node|vertex|id)[ _]?[1a]")
_HEAD = re.compile(r"(target|dst|to|head)[ _]?(node|vertex)?[ _]?(id)?|(node|vertex|id)[ _]?[2b]")
_WEIGHT = re.compile(r"w|weight|cost|length|value")
_PADDED_INTEGER = re.compile(r"\+?([0-9]+)(\.0*)?")
_TITLE_ROWS = 10


class Columns(NamedTuple):
    tail: int
    head: int
    weight: int | None
    widths: range
    """How many cells a row may have."""


def take_header(source: Source, rows: list[Row], insisted: bool) -> Columns | None:
    """Remove the header, if there is one, and any titles above it."""
    for place, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        if len(cells) < 2:
            continue
        if any(map(is_number, cells[:2])):
            break
        tail, head, weight = (_column(cells, name) for name in (_TAIL, _HEAD, _WEIGHT))
        if tail is not None and head is not None:
            ends = {cells[tail], cells[head]}
            if any(ends.intersection(row) for _, row in islice(rows, place + 1, None)):
                break
        elif len(rows) > place + 2 and all(map(str.isdecimal, _ends(rows, place + 1))):
            if not insisted and (len(cells) > 3 or weight != (2 if len(cells) == 3 else None)):
                raise _doubt(source, "no columns are named source and target", line)
            tail, head = 0, 1
        elif [len(row) for _, row in rows[place + 1 : place + 2]] == [len(cells)]:
            break
        else:
            continue
        del rows[: place + 1]
        source.notes.append(f"line {line} is taken for a header, not an edge")
        return Columns(tail, head, weight, range(max(tail, head) + 1, len(cells) + 1))
    return None


def refuse_lookalikes(source: Source, rows: list[Row], separator: str) -> None:
    """Refuse rows without a header that may well be something other than edges."""
    line, first = rows[0]
    if len(first) == len(rows) > 1 and all(set(cells) <= {"0", "1"} for _, cells in rows):
        raise _doubt(source, "this looks like an adjacency matrix; save it as Matrix Market", line)
    if len(first) > 3 or (len(first) == 3 and first[2] and not is_number(first[2])):
        found = quoted(" ".join(first))
        raise _doubt(source, f"expected two vertices and perhaps a weight, found {found}", line)
    if _could_be_counts(rows):
        header = f"p edge {first[0]} {first[-1]}"
        raise _doubt(source, f"this may count vertices and edges; if so, write '{header}'", line)
    wordy = len(first) > 1 and len(rows) > 1 and not any(map(is_number, first[:2]))
    if wordy and set(first[:2]).isdisjoint(_ends(rows, 1)):
        if separator != " ":
            raise _doubt(source, "this may be a header; if so, write source and target", line)
        source.notes.append(f"line {line} is taken for an edge, not a header")


def refuse_two_spellings(source: Source, names: Iterable[str]) -> None:
    """Refuse names, such as 7 and 7.0 or Bob and BOB, that were probably meant to be one."""
    first_spelling: dict[str, str] = {}
    for name in names:
        if number := _PADDED_INTEGER.fullmatch(name):
            essence = number[1].lstrip("0")
        else:
            essence = " ".join(unicodedata.normalize("NFKC", name).split())
            # Short names such as x and X often differ on purpose.
            essence = essence.casefold().rstrip(".") if len(essence) > 2 else essence
        if (other := first_spelling.setdefault(essence, name)) != name:
            pair = f"{other[:40]!a} and {name[:40]!a}"
            raise _doubt(source, f"{pair} may be one vertex; if so, write them alike", None)


def _column(cells: list[str], name: re.Pattern[str]) -> int | None:
    return next((place for place, cell in enumerate(cells) if name.fullmatch(cell.lower())), None)


def _ends(rows: list[Row], start: int) -> Iterator[str]:
    return (cell for _, cells in islice(rows, start, None) for cell in cells[:2])


def _could_be_counts(rows: list[Row]) -> bool:
    first, edges = rows[0][1], str(len(rows) - 1)
    order = vertex_name(first[0])
    if not isinstance(order, int) or first[1:] not in ([edges], [first[0], edges]):
        return False
    names = set(map(vertex_name, _ends(rows, 1)))
    return len(names) <= order and all(isinstance(v, str) or 0 <= v <= order for v in names)


def _doubt(source: Source, cause: str, line: int | None) -> InputError:
    return source.error(f"{cause}. To read it as edges all the same, pass --format edgelist", line)
