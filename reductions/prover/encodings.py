"""Prove a claim about optima or counts, or one whose target is a library's model, at one size.

A library's code cannot be read, and no formula here states an optimum or a count. So the instances
are listed, and each gets a round trip in which nothing may be sampled or left open.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.errors import InputError
from reductions.instances.problem import layout
from reductions.prover.claims import DIRECTIONS, CannotProve, Scope
from reductions.prover.listing import LARGEST_LISTED, instances_in, spaces_for
from reductions.round_trips.property import ReductionProperty
from reductions.round_trips.round_trip import RoundTripper, of_a_step
from reductions.runtime.progress import Progress
from reductions.search.examiner import Batch, Case, Examiner
from reductions.search.plan import Request, Search, Stage
from reductions.search.runner import search
from reductions.search.settings import Settings
from reductions.search.witness_lists import every_witness
from reductions.search.witnesses import Witnesses
from reductions.solvers.solution import Solution

_MOST_WITNESSES, _FEW_CANDIDATES = 50_000, 512
_SHOWN = {
    "answer": "the two answers agree",
    "count": "the two sides have the same number of witnesses",
    "optimum": "the source is feasible just when the target says so",
}


@dataclass(frozen=True)
class _All:
    scope: Scope

    def generate(self, examiner: Examiner, rng: Random) -> Iterator[Case]:
        spaces = spaces_for(examiner.problem, self.scope) or []
        return map(Case, instances_in(spaces, self.scope, rng))


class _Thorough(RoundTripper):
    def __init__(self, reduction: Reduction, settings: Settings, batch: Batch) -> None:
        super().__init__(reduction, settings, batch)
        self.steps = {}

    def _gather(self, solution: Solution, given: Any) -> Witnesses:
        if solution.answer != "yes":
            return Witnesses([], solution.answer == "no")
        limits = _FEW_CANDIDATES, _MOST_WITNESSES
        found = every_witness(solution.instance, self.solver, self.rng, *limits)
        return Witnesses(list((found or {}).values()), found is not None)


class _Listing(ReductionProperty):
    def __init__(self, reduction: Reduction, scope: Scope) -> None:
        super().__init__(reduction, _Thorough)
        self._scope = scope

    def stages(self, search: Search) -> Iterator[Stage]:
        stage = Stage("given", self._scope.size, "", [_All(self._scope)], 1, _MOST_WITNESSES, inf)
        stage.plain_work = inf
        yield stage


def prove_by_listing(result: Any, settings: Settings, progress: Progress | None) -> None:
    """Fill in a `ProveResult`."""
    reduction, scope = result.reduction, result.scope
    if scope.size < 0:
        raise InputError("a size must not be negative")
    if scope.k is not None and (
        reduction.preserves == "optimum" or not layout(reduction.source).parameter
    ):
        raise InputError(f"{reduction.name} involves no bound for -k to set")
    if not (spaces := spaces_for(reduction.source, scope)):
        raise CannotProve(
            f"{reduction.name} is proved by listing instances, and those of size {scope.size} "
            f"cannot be listed. Try a smaller size: at most {LARGEST_LISTED}, and without --sets."
        )
    found = search(_Listing(reduction, scope), Request(seed=settings.seed), settings, progress)
    tally, maps = found.tally, [x for x in DIRECTIONS if reduction.defines(x)]
    listing = "; ".join(space.scope for space in spaces)
    listing += "" if scope.k is None else f"; k = {scope.k}"
    result.listed = tally.instances
    result.covers = f"only the {tally.instances:,} instances that were listed ({listing})"
    result.unread = (
        "The target is a library's own object"
        if hasattr(reduction.target, "library")
        else f"The claim is about the {reduction.preserves}"
    )
    result.counterexample = next(map(of_a_step, found.findings.values()), None)
    if result.counterexample:
        result.verdict = "violated"
    elif found.stopped or tally.undecided:
        result.reason = found.stopped or f"{tally.undecided:,} of the instances were not decided"
    elif maps and tally.fully_mapped < tally.yes:
        result.reason = "an instance has too many witnesses to list"
    elif not tally.yes or (not tally.no and reduction.preserves == "answer"):
        result.reason = f"no {'no' if tally.yes else 'yes'}-instance is among {result.covers}"
    else:
        result.verdict, result.proved = "holds", maps


def shown(reduction: Reduction) -> str:
    """What a proof says of each instance that it covers."""
    optimal = "optimal " * (reduction.preserves == "optimum")
    parts = [_SHOWN[reduction.preserves]]
    parts += ["the optima obey source_optimum"] * reduction.defines("source_optimum")
    parts += [
        f"the {x} map turns every {optimal}witness into {'an' if optimal else 'a'} {optimal}witness"
        for x in DIRECTIONS
        if reduction.defines(x)
    ]
    return f"On each, {'; '.join(parts)}."
