"""Formulas in DIMACS CNF."""

from collections.abc import Iterator, Sequence

from reductions.instances.formats import headers
from reductions.instances.formats.contents import Contents, Options
from reductions.instances.formats.source import Source


def read_cnf(source: Source, options: Options) -> Contents:
    rows = headers.records(source)
    header = headers.problem_line(source, rows, ("cnf",), "variables", "clauses")
    clauses: list[tuple[int, ...]] = []
    lines: list[int] = []
    clause: list[int] = []
    start = 0
    for line, words in rows:
        if words[0] == "%":
            _check_ending(source, rows)
            break
        for literal in source.integers(words, line):
            if not clause:
                start = line
            if abs(literal) > header.items:
                headers.check_range(source, [abs(literal)], header.items, "variable", line)
            if literal:
                clause.append(literal)
            elif clause or len(clauses) < header.entries:  # a 0 after the last clause is no clause
                clauses.append(tuple(clause))
                lines.append(start)
                clause.clear()
    if clause and len(clauses) + 1 >= header.entries:
        raise source.error("the last clause does not end with 0; is the file truncated?", start)
    headers.expect_count(source, header.line, header.entries, len(clauses), "clauses")
    return Contents((header.items, clauses), lines)


def _check_ending(source: Source, rows: headers.Records) -> None:
    """SATLIB's files end with a line '%' and a line '0'."""
    for line, words in rows:
        if words != ["0"]:
            raise source.error("there is more after the '%' that ends the formula", line)


def cnf_lines(variables: int, clauses: Sequence[Sequence[int]]) -> Iterator[str]:
    yield f"p cnf {variables} {len(clauses)}"
    for clause in clauses:
        yield " ".join(map(str, (*clause, 0)))
