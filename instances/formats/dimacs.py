"""Graphs in the DIMACS and PACE formats, which differ only in the letter before an edge."""

from collections.abc import Iterator

from reductions.instances.formats import headers
from reductions.instances.formats.contents import Listing, Options, Weight
from reductions.instances.formats.source import Source, quoted

_GENERATOR_LINES = ("d", "v", "x")
"""The geometry, coordinates and parameters from which the listed edges were made."""


def read_dimacs(source: Source, options: Options) -> Listing:
    rows = headers.records(source)
    accepted = headers.GRAPH_WORDS + headers.DIGRAPH_WORDS
    header = headers.problem_line(source, rows, accepted, "vertices", "edges")
    order = header.items
    listing = Listing(range(1, order + 1), header.word in headers.DIGRAPH_WORDS or None)
    for line, words in rows:
        letter = words[0]
        if letter in ("e", "a") and 3 <= len(words) <= 4:
            del words[0]
        elif letter == "n" and len(words) == 3:
            _add_vertex_weight(source, listing, words, line)
            continue
        elif letter[0] == "%" or letter in _GENERATOR_LINES:
            continue
        elif len(words) != 2 or letter.isalpha():
            raise source.error(f"expected an edge, found {quoted(' '.join(words))}", line)
        u, v = source.integers(words[:2], line)
        if not (0 < u <= order and 0 < v <= order):
            headers.check_range(source, [u, v], order, "vertex", line)
        listing.add(u, v, line, words[2] if len(words) > 2 else None)
    if not headers.listed_both_ways(listing.edges, header.entries):
        headers.expect_count(source, header.line, header.entries, len(listing.edges), "edges")
    return listing


def _add_vertex_weight(source: Source, listing: Listing, words: list[str], line: int) -> None:
    [vertex] = source.integers(words[1:2], line)
    headers.check_range(source, [vertex], len(listing.vertices), "vertex", line)
    if listing.vertex_weights.setdefault(vertex, Weight(words[2], line)).text != words[2]:
        raise source.error(f"vertex {vertex} is given a second, different weight", line)


def dimacs_lines(listing: Listing) -> Iterator[str]:
    word, letter = ("arc", "a") if listing.directed else ("edge", "e")
    yield f"p {word} {len(listing.vertices)} {len(listing.edges)}"
    for vertex, weight in listing.vertex_weights.items():
        yield f"n {vertex} {weight.text}"
    weights = listing.edge_weights
    for place, (u, v) in enumerate(listing.edges):
        yield f"{letter} {u} {v} {weights[place].text}" if weights else f"{letter} {u} {v}"


def pace_lines(listing: Listing) -> Iterator[str]:
    yield f"p td {len(listing.vertices)} {len(listing.edges)}"
    for u, v in listing.edges:
        yield f"{u} {v}"
