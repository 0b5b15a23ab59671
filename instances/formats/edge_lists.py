"""Graphs as edge lists: two names a line, and perhaps a weight.

Almost any text can be read this way, so whatever looks like something else is refused.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from instances import plain
from instances.errors import InputError
from instances.formats import headers
from instances.formats.cells import is_number, quoted_cell
from instances.formats.contents import Listing, Options, vertex_name
from instances.formats.rows import Rows
from instances.formats.source import Source, quoted
from instances.limits import MAX_ENTRIES, MAX_ITEMS

Row = tuple[int, list[str]]

_COUNTS = re.compile(r"#\s*nodes:\s*([0-9]{1,18})\s+edges:\s*([0-9]{1,18})\s*", re.IGNORECASE)
_HEADINGS = re.compile(
    r"(source|src|from|start|tail|origin)\w* (target|dst|dest|to|end|head)\w*"
    r"|(node|vertex|id)[ _]?[1a] (node|vertex|id)[ _]?[2b]",
    re.IGNORECASE,
)
_ATTRIBUTES = re.compile(r"\s(\{\}|\{'.*\})\s*$")
_WEIGHT_ATTRIBUTE = re.compile(r"'weight': ([^,}]+)")
_AS_EDGES = "pass --format edgelist"


def read_edge_list(source: Source, options: Options) -> Listing:
    table = Rows(source, source.lines())
    rows, counts = _rows(source, table)
    if not rows and not counts:
        raise source.error("there is no data; expected a graph")
    headings = [] if counts else _take_headings(source, rows)
    if not (counts or headings or options.format):
        _refuse_lookalikes(source, rows, table.separator)
    width = len(headings) or next((len(cells) for _, cells in rows if len(cells) > 1), 2)
    weight = headings.index("weight") if "weight" in headings else None if headings else 2

    names: dict[str, int | str] = {}
    listing = Listing([], None)
    for line, cells in rows:
        # A lone name could be a title or half an edge, unless a count of the nodes confirms it.
        if (
            len(cells) != width
            and not (counts and len(cells) == 1)
            and not (headings and 2 <= len(cells) < width)
        ):
            raise source.error(
                f"expected an edge of {width} cells, found {quoted(' '.join(cells))}; "
                "if this is not an edge list, name its format with --format",
                line,
            )
        for text in cells[:2]:
            if text not in names:
                if not text:
                    raise source.error("a vertex has no name", line)
                names[text] = vertex_name(text)
        if len(cells) > 1:
            text_of_weight = cells[weight] if weight and weight < len(cells) else None
            listing.add(names[cells[0]], names[cells[1]], line, text_of_weight or None)
    listing.vertices = list(names.values())
    if counts:
        _check_counts(source, counts, listing)
    elif not options.format:
        _refuse_two_spellings(source, names)
    return listing


def _rows(source: Source, table: Rows) -> tuple[list[Row], headers.Header | None]:
    """The rows of cells, and the counts in a comment such as SNAP's '# Nodes: 5 Edges: 4'."""
    rows: list[Row] = []
    counts = None
    for line, text in table:
        if text.lstrip()[:1] in "#%":
            if not rows and (found := _COUNTS.fullmatch(text)):
                counts = headers.Header(line, "", int(found[1]), int(found[2]))
                headers.check_counts(source, counts, "vertices", "edges")
            continue
        if " #" in text and '"' not in text and table.separator == " ":
            text = text.partition(" #")[0]
        attributes = _ATTRIBUTES.search(text) if text.count("{") in (1, 2, 3) else None
        cells = table.cells(line, text[: attributes.start()] if attributes else text)
        if table.separator != " ":
            cells = [cell.strip() for cell in cells]
        if attributes and len(cells) == 2:
            weight = _WEIGHT_ATTRIBUTE.search(attributes[1])
            cells.append(weight[1] if weight else "")
        if cells:
            rows.append((line, cells))
        if len(rows) > MAX_ENTRIES + MAX_ITEMS:
            source.within(len(rows), MAX_ENTRIES, "edges", line)
    return rows, counts


def _take_headings(source: Source, rows: list[Row]) -> list[str]:
    """Remove the header and any title above it. Its cells, in lower case."""
    for place, (line, cells) in enumerate(rows[:10]):
        if len(cells) < 2:
            continue
        ends = cells[:2]
        if any(map(is_number, ends)):
            break
        below = (row for _, row in islice(rows, place + 1, None))
        if _HEADINGS.fullmatch(" ".join(ends)):
            is_header = not any(end in row[:2] for row in below for end in ends)
        else:
            is_header = len(rows) > place + 2 and all(
                cell.isdecimal() for row in below for cell in row[:2]
            )
        if is_header:
            del rows[: place + 1]
            source.notes.append(f"line {line} is taken for a header, not an edge")
            return [cell.lower() for cell in cells]
        if place + 1 < len(rows) and len(rows[place + 1][1]) == len(cells):
            break
    return []


def _refuse_lookalikes(source: Source, rows: list[Row], separator: str) -> None:
    line, first = rows[0]
    others = (cell for _, cells in islice(rows, 1, None) for cell in cells[:2])
    if len(first) == len(rows) > 1 and all(set(cells) <= {"0", "1"} for _, cells in rows):
        cause = "this looks like an adjacency matrix; save it as Matrix Market"
    elif len(first) > 3 or (len(first) == 3 and first[2] and not is_number(first[2])):
        cause = f"expected two vertices and perhaps a weight, found {quoted(' '.join(first))}"
    elif _could_be_counts(first, len(rows) - 1, others):
        cause = (
            f"this may count the vertices and edges; if so, write 'p edge {first[-2]} {first[-1]}'"
        )
    elif len(first) > 1 and len(rows) > 1 and not any(map(is_number, first[:2])):
        if any(cell in first[:2] for cell in chain(*(cells[:2] for _, cells in rows[1:]))):
            return
        if separator == " ":
            source.notes.append(f"line {line} is taken for an edge, not a header")
            return
        cause = "this may be a header, as its names appear nowhere else; if so, write source,target"
    else:
        return
    raise source.error(
        f"{cause}. To read each line's first two cells as an edge, {_AS_EDGES}", line
    )


def _could_be_counts(first: list[str], edges: int, others: Iterator[str]) -> bool:
    order = vertex_name(first[0])
    if not isinstance(order, int) or first[1:] not in ([str(edges)], [first[0], str(edges)]):
        return False
    names = set(map(vertex_name, others))
    return len(names) <= order and all(isinstance(v, str) or 0 <= v <= order for v in names)


def _refuse_two_spellings(source: Source, names: dict[str, int | str]) -> None:
    for text, name in names.items():
        number = isinstance(name, str) and re.fullmatch(r"\+?0*([1-9][0-9]*|0)(\.0*)?", text)
        if number and number[1] != text and number[1] in names:
            raise source.error(
                f"{quoted(text)} and {quoted(number[1])} may be one vertex; write them alike or, "
                f"to keep both, {_AS_EDGES}"
            )


def _check_counts(source: Source, counts: headers.Header, listing: Listing) -> None:
    if len(listing.edges) != counts.entries:
        distinct = len(set(map(frozenset, listing.edges)))
        if (len(listing.edges), distinct) != (2 * counts.entries, counts.entries):
            headers.expect_count(source, counts.line, counts.entries, len(listing.edges), "edges")
    headers.expect_count(source, counts.line, counts.items, len(listing.vertices), "nodes")


def edge_list_lines(listing: Listing) -> Iterator[str]:
    texts = {vertex: plain.text(vertex) for vertex in listing.vertices}
    if len(set(texts.values())) < len(texts):
        raise InputError("two vertices have names that are written alike; use json")
    for vertex, text in texts.items():
        if not text.isprintable() or text != text.strip() or not text:
            raise InputError(f"an edge list cannot hold the name {quoted(text)}; use json")
        if re.search(r'[\s,;|"#%{]', text):
            texts[vertex] = quoted_cell(text)
    yield f"# Nodes: {len(texts)} Edges: {len(listing.edges)}"
    weights = listing.edge_weights
    for place, (u, v) in enumerate(listing.edges):
        yield (
            f"{texts[u]} {texts[v]} {weights[place].text}" if weights else f"{texts[u]} {texts[v]}"
        )
    touched = set(chain.from_iterable(listing.edges))
    yield from (text for vertex, text in texts.items() if vertex not in touched)
