"""Graphs in the METIS format: a header, then one line of neighbours for each vertex."""

import re

from reductions.instances.formats import headers
from reductions.instances.formats.contents import Listing, Options, Weight
from reductions.instances.formats.source import Source, quoted


def read_metis(source: Source, options: Options) -> Listing:
    rows = ((n, line.split()) for n, line in source.lines() if not line.lstrip().startswith("%"))
    line, words = next((row for row in rows if row[1]), (0, []))
    code = words[2].zfill(3) if len(words) > 2 else "000"
    if not 2 <= len(words) <= 4 or not re.fullmatch("[01]{3}", code):
        found = quoted(" ".join(words))
        raise source.error(f"expected the METIS header 'VERTICES EDGES', found {found}", line)
    order, size, *more = source.integers(words, line)
    header = headers.Header(line, code, order, size)
    headers.check_counts(source, header, "vertices", "edges")
    has_sizes, has_weights, has_edge_weights = (digit == "1" for digit in code)
    start = has_sizes + has_weights * (max(more[1], 1) if len(more) > 1 else 1)

    listing, vertex = Listing(range(1, order + 1), options.directed), 0
    for line, words in rows:
        if vertex == order:
            if words:
                raise source.error(f"the header says {order} vertices, but more follow", line)
            continue
        vertex += 1
        numbers = source.integers(words, line)
        if len(numbers) < start or (has_edge_weights and (len(numbers) - start) % 2):
            raise source.error(f"a weight is missing for the header's format {code}", line)
        if has_weights:
            listing.vertex_weights[vertex] = Weight(" ".join(words[has_sizes:start]), line)
        neighbours = numbers[start :: 1 + has_edge_weights]
        headers.check_range(source, neighbours, order, "vertex", line)
        for place, neighbour in enumerate(neighbours):
            weight = words[start + 2 * place + 1] if has_edge_weights else None
            listing.add(vertex, neighbour, line, weight)
    headers.expect_count(source, header.line, order, vertex, "vertices")
    if not (options.directed and len(listing.edges) == size):
        _check_undirected(source, header, listing)
    return listing


def _check_undirected(source: Source, header: headers.Header, listing: Listing) -> None:
    arcs = set(listing.edges)
    for (u, v), line in zip(listing.edges, listing.lines, strict=True):
        if (v, u) not in arcs:
            raise source.error(f"vertex {u} lists {v}, but {v} does not list {u}", line)
    # Files differ on whether a repeated edge or a self-loop counts.
    loops = sum(u == v for u, v in arcs)
    if 2 * header.entries not in (len(listing.edges), len(arcs) - loops):
        found = (len(arcs) + loops) // 2
        headers.expect_count(source, header.line, header.entries, found, "edges")
