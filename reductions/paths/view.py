"""How a chain and its argument are printed."""

from collections.abc import Iterable
from shlex import quote
from typing import Any

from rich.console import Group
from rich.table import Table
from rich.text import Text

from reductions.paths.result import OTHERS_SHOWN, PathResult, address
from reductions.paths.routes import Route
from reductions.report.terminal import Verbatim, cell, headline

_NO_CHAIN = "That does not show that there is none. Add reductions of your own with --with FILE.py."


def path_view(result: PathResult) -> Group:
    parts: list[Any] = [headline(result.verdict, result.conclusion)]
    route = result.route
    if route is None:
        return Group(*parts, cell(_NO_CHAIN))
    follows, does_not_follow = result.consequences
    sections = {
        "Argument" if result.hardness else "Chain": _listed(_argument(result), numbered=True),
        "Gap": result.trial.gap and cell(f"{result.trial.gap}."),
        "Assumptions": _listed(result.assumptions),
        "Size": route.steps and _size(route),
        "What follows": _listed(follows),
        "What does not follow": _listed(does_not_follow),
        "Other chains": result.others and Verbatim(_others(result.others)),
    }
    for heading, body in sections.items():
        if body:
            parts += [Text(f"\n{heading}", "bold"), body]
    if result.searches is not None:
        parts += ["", result.searches]
    elif route.steps:
        advice = "\nThe steps were not searched for counterexamples. Add --verify, or run:"
        parts += [cell(advice), Verbatim(f"  reductions verify {quote(address(route))}")]
    return Group(*parts)


def _argument(result: PathResult) -> list[str]:
    lines = ["sat is NP-complete (Cook 1971; Levin 1973)."] if result.hardness else []
    reached = result.source
    for step in (*result.steps, None):
        wanted = step.source if step else result.target
        if reached is not wanted:
            lines.append(f"{reached.problem_name} is a special case of {wanted.problem_name}.")
        if step:
            needs = f"\nPrecondition: {step.precondition}" if step.precondition else ""
            cited = f"\n{step.reference}" if step.reference else ""
            lines.append(f"{step.name}: {step.claim}{needs}{cited}")
            reached = step.target
    return lines or ["They are the same problem."]


def _size(route: Route) -> Any:
    lines = [f"  {name} ≤ {bound}" for name, bound in (route.bounds or {}).items()]
    opening = f"{_growth(route).capitalize()}."
    if lines:
        opening += f" The target's measures, by those of the {route.source.problem_name} instance:"
    return Group(cell(opening), *map(cell, lines))


def _growth(route: Route) -> str:
    if route.degree is None:
        return "growth unknown, for want of a declared polynomial overhead"
    return {1: "linear growth", 2: "quadratic growth"}.get(
        route.degree, f"growth of degree {route.degree}"
    )


def _others(routes: list[Route]) -> str:
    lines = [
        f"  {address(x)}  ({_growth(x)}{'' if x.constant_k is None else f', k ≤ {x.constant_k}'})"
        for x in routes[:OTHERS_SHOWN]
    ]
    more = len(routes) - len(lines)
    return "\n".join(lines + [f"  and {more:,} more"] * bool(more))


def _listed(lines: Iterable[str], numbered: bool = False) -> Table | None:
    grid = Table.grid(padding=(0, 1))
    for number, line in enumerate(lines, start=1):
        grid.add_row(f"{number:2}." if numbered else " -", cell(line))
    return grid if grid.row_count else None
