"""A sweep for the terminal."""

from typing import Any

from rich.console import Group

from reductions.hard_instances.sweep_result import HardnessResult, Side
from reductions.report.terminal import cell, headline, table


def view(result: HardnessResult) -> Any:
    grid = table(*headings_and_rows(result))
    for column in grid.columns:
        column.justify = "right"
    parts: list[Any] = [cell(result.title), grid, *map(cell, remarks(result))]
    if result.disagreements:
        parts.insert(0, headline("violated", disagreement(result)))
    return Group(*parts)


def headings_and_rows(result: HardnessResult) -> tuple[list[str], list[list[Any]]]:
    headings = [result.unit, result.density_unit]
    for name in result.points[0].sides:
        prefix = f"{name} " if result.reduction else ""
        headings += [prefix + heading for heading in ("yes", *result.solvers)]
    return headings, [
        [point.size, f"{point.density:g}"]
        + [text for side in point.sides.values() for text in _cells(side, result.solvers)]
        for point in result.points
    ]


def remarks(result: HardnessResult) -> list[str]:
    limit = f"{result.max_conflicts:,} conflicts"
    limit += "" if result.timeout is None else f" or {result.timeout:g} s"
    lines = [f"Median conflicts. In brackets: runs stopped at {limit}, which count as censored."]
    for size, (low, high) in result.transitions.items():
        where = f"{low:.2f}" if low == high else f"{low:.2f} to {high:.2f}"
        lines.append(f"With {size:,} {result.unit}, half are yes at density {where}.")
    return lines


def disagreement(result: HardnessResult) -> str:
    return f"{result.reduction} changed the answer of {result.disagreements:,} instances"


def _cells(side: Side, solvers: list[str]) -> list[str]:
    low, high = side.yes_share
    share = f"{low:.0%}" + f" to {high:.0%}" * (high > low)
    medians = map(side.median, solvers)
    return [share, *(f"{x}" + f" ({x.censored})" * bool(x.censored) for x in medians)]
