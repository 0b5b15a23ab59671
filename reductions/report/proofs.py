"""The terminal view of a proof for all instances of a size."""

from typing import TYPE_CHECKING, Any

from rich.console import Group

from reductions.catalog.finding import address_of
from reductions.report.terminal import Verbatim, cell, headline, table
from reductions.solvers.run import LIBRARY_NAMES

if TYPE_CHECKING:
    from reductions.prover.prove import ProveResult

STEP_HEADINGS = ("map", "variables", "constraints", "refuted by", "seconds")


def proof_view(result: "ProveResult") -> Group:
    parts: list[Any] = [
        headline(result.verdict, f"{address_of(result.reduction)}, at size {result.scope.size}")
    ]
    if result.counterexample:
        return Group(*parts, Verbatim(result.counterexample))
    parts += map(cell, proof_account(result))
    if result.steps:
        parts += ["", table(STEP_HEADINGS, step_rows(result))]
    return Group(*parts)


def proof_account(result: "ProveResult") -> list[str]:
    if result.verdict != "holds":
        done = f" Only the {result.proved[0]} map was proved." if len(result.proved) == 1 else ""
        return [f"Not proved: {result.reason}.{done}"]
    condition = result.reduction.precondition
    return [
        f"Covers {result.covers}." + (f" Precondition: {condition}" if condition else ""),
        "On each, both maps turn every witness into a witness, so the two answers are the same.",
        f"It took {result.seconds:.2f} s, and says nothing about other sizes.",
        *(
            []
            if result.steps
            else ["No solver was needed: each goal is the same circuit as a premise."]
        ),
    ]


def step_rows(result: "ProveResult") -> list[tuple[Any, ...]]:
    return [
        (
            step.direction,
            step.variables,
            step.clauses,
            " and ".join(LIBRARY_NAMES[library] for library in step.libraries),
            f"{step.seconds:.2f}",
        )
        for step in result.steps
    ]
