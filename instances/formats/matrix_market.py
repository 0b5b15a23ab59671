"""Graphs as Matrix Market adjacency matrices, read by scipy."""

import io
import re
from typing import Any

from reductions.instances.formats import headers
from reductions.instances.formats.contents import Listing, Options
from reductions.instances.formats.source import Source, quoted

_BANNER = re.compile(
    r"%+matrixmarket matrix (coordinate|array) (pattern|integer|real) (general|symmetric)"
)
_VALUES = {
    "pattern": "",
    "integer": "[-+]?[0-9]{1,18}",
    "real": r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?",
}


def read_matrix_market(source: Source, options: Options) -> Listing:
    rows = ((n, " ".join(line.lower().split())) for n, line in source.lines() if line.strip())
    line, text = next(rows, (0, ""))
    if not (banner := _BANNER.fullmatch(text)):
        expected = "'%%MatrixMarket matrix coordinate pattern symmetric'"
        raise source.error(f"expected a banner such as {expected}, found {quoted(text)}", line)
    storage, number_type, symmetry = banner.groups()
    sparse, symmetric = storage == "coordinate", symmetry == "symmetric"
    rows = (row for row in rows if row[1][0] != "%")
    header = _size_line(source, *next(rows, (line, "")), sparse, symmetric)
    entries = list(rows)

    # scipy trusts the header, and ignores whatever follows the numbers that it expects.
    headers.expect_count(source, header.line, header.entries, len(entries), "entries")
    shape = re.compile(f"{'[0-9]{1,9} [0-9]{1,9}' * sparse} {_VALUES[number_type]}".strip())
    for line, text in entries:
        if not shape.fullmatch(text):
            raise source.error(f"{quoted(text)} is not an entry of a {number_type} matrix", line)

    listing = Listing(range(1, header.items + 1), False if symmetric else None)
    if not entries:
        return listing
    size = f"{header.items} {header.items} {header.entries if sparse else ''}"
    opening = [f"%%MatrixMarket matrix {storage} {number_type} {symmetry}", size]
    matrix = _parsed(source, opening, entries)
    if not sparse:
        for u, v in zip(*(axis.tolist() for axis in matrix.nonzero()), strict=True):
            # The entry as written, since a float drops digits. Columns come one after another.
            row, column = (v, u) if symmetric and u < v else (u, v)
            skipped = column * (column + 1) // 2 if symmetric else 0
            listing.add(u + 1, v + 1, *entries[column * header.items + row - skipped])
        return listing
    # The file's entries come first and in order; mirror images follow them.
    stored = matrix.row.tolist(), matrix.col.tolist(), matrix.data.tolist()
    for (line, text), u, v, value in zip(entries, *stored, strict=False):
        if value == 0 and u != v:
            raise source.error("a stored 0 may mean an edge or none; remove it or write 1", line)
        listing.add(u + 1, v + 1, line, None if number_type == "pattern" else text.split()[2])
    return listing


def _size_line(
    source: Source, line: int, text: str, sparse: bool, symmetric: bool
) -> headers.Header:
    numbers = source.integers(text.split(), line)
    if len(numbers) != 2 + sparse:
        raise source.error(f"expected the matrix's size, found {quoted(text)}", line)
    order, columns = numbers[:2]
    if order != columns:
        raise source.error(f"an adjacency matrix is square, not {order} by {columns}", line)
    cells = order * (order + 1) // 2 if symmetric else order * order
    header = headers.Header(line, "", order, numbers[2] if sparse else cells)
    headers.check_counts(source, header, "vertices", "entries")
    return header


def _parsed(source: Source, opening: list[str], entries: list[tuple[int, str]]) -> Any:
    from scipy.io import mmread

    text = "\n".join([*opening, *(entry for _, entry in entries), ""])
    text = text.replace("+", "")  # scipy refuses a leading plus sign
    try:
        return mmread(io.BytesIO(text.encode()), spmatrix=False)
    except (ValueError, OverflowError) as error:
        if place := re.match(r"Line (\d+): (.*)", str(error)):
            line = entries[max(0, min(int(place[1]) - 3, len(entries) - 1))][0]
            raise source.error(place[2], line) from None
        raise source.error(str(error)) from None
