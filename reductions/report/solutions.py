"""Terminal views of single answers and round trips."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rich.console import Group

from reductions.catalog.finding import address_of
from reductions.instances.plain import counted
from reductions.instances.problem import layout, summary_of
from reductions.report.result import Result
from reductions.report.terminal import Verbatim, headline, table
from reductions.solvers.solution import Solution

if TYPE_CHECKING:
    from reductions.round_trips.check import CheckResult

ANSWER_HEADINGS = ("side", "k", "answer", "engine", "seconds", "evidence")
_LONGEST_WITNESS = 400


@dataclass
class Solved(Result):
    solution: Solution

    @property
    def verdict(self) -> str:
        return self.solution.answer

    def to_json(self) -> dict[str, Any]:
        return self.solution.to_json()

    def __rich__(self) -> Group:
        return solution_view(self.solution)


def solution_view(solution: Solution) -> Group:
    instance = solution.instance
    lines = [
        bounds_text(solution),
        f"Evidence: {solution.evidence}",
        f"Engine: {solution.engine}, {solution.seconds:.2f} s",
        None if solution.witness is None else f"Witness: {solution.witness_text}",
    ]
    subject = f"{instance.problem_name} ({summary_of(instance)})"
    return Group(headline(solution.answer, subject), *map(Verbatim, filter(None, lines)))


def check_view(result: "CheckResult") -> Group:
    parts: list[Any] = [headline(result.verdict, address_of(result.reduction))]
    if result.counterexample:
        return Group(*parts, Verbatim(result.counterexample))
    sides = {"Source": result.source, "Target": result.target}
    for side, solution in sides.items():
        if solution:
            described = (
                f"{side}: {solution.instance.problem_name} ({summary_of(solution.instance)})"
            )
            parts.append(Verbatim(". ".join(filter(None, [described, bounds_text(solution)]))))
    parts += ["", table(ANSWER_HEADINGS, answer_rows(result)), ""]
    for side, solution in sides.items():
        if solution and solution.witness is not None:
            parts.append(Verbatim(f"{side} witness: {_abridged(solution.witness_text or '')}"))
    return Group(*parts, Verbatim(maps_text(result)))


def answer_rows(result: "CheckResult") -> list[tuple[Any, ...]]:
    return [
        (side, parameter_of(x), x.answer, x.engine, f"{x.seconds:.2f}", x.evidence)
        for trip in result.trips
        for side, x in (("source", trip.source), ("target", trip.target))
        if x
    ]


def maps_text(result: "CheckResult") -> str:
    forward = sum(trip.forward for trip in result.trips)
    backward = sum(trip.backward for trip in result.trips)
    if not forward + backward:
        return "No witness was mapped."
    mapped = [trip for trip in result.trips if trip.forward + trip.backward]
    extent = "all there are" if all(x.all_witnesses for x in mapped) else "there may be others"
    return (
        f"Maps checked on {counted(forward, 'source witness', 'source witnesses')} and "
        f"{counted(backward, 'target witness', 'target witnesses')} ({extent})."
    )


def parameter_of(solution: Solution) -> Any:
    name = layout(type(solution.instance)).parameter
    return getattr(solution.instance, name) if name else None


def bounds_text(solution: Solution) -> str | None:
    if solution.bounds is None:
        return None
    if solution.optimum is not None:
        return f"Optimum: {solution.optimum}"
    if solution.answer == "no":
        return "No optimum: the answer is no even at this bound"
    if solution.answer == "yes" and solution.bounds == (None, None):
        return "No optimum: the answer is yes at every bound"
    low, high = solution.bounds
    known = [f"at {end} {x}" for end, x in (("least", low), ("most", high)) if x is not None]
    return f"Optimum: {' and '.join(known) or 'unknown'}"


def _abridged(text: str) -> str:
    if len(text) <= _LONGEST_WITNESS:
        return text
    return f"{text[:_LONGEST_WITNESS]}… (--json gives all of it)"
