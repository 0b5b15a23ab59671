"""Prove a reduction for every size or for one, or refute it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from time import perf_counter

from reductions.catalog.claim import steps_of
from reductions.catalog.finding import ReductionLike, find_reduction
from reductions.instances.errors import TooLarge
from reductions.instances.problem import layout
from reductions.prover.bounded import prove_at_one_size
from reductions.prover.claims import DIRECTIONS, CannotProve, Scope, check_request
from reductions.prover.result import ProveResult
from reductions.runtime.pool import cores
from reductions.runtime.progress import Progress, silent
from reductions.search.settings import Settings
from reductions.theorems.attempts import A_MOMENT, A_WHILE, step_theorem_for, theorem_for

SECONDS_FOR_SIZES = 20.0
_BESIDE_A_THEOREM = 250_000
"""The work that a proof at one size gets, once every size is proved. It is a second opinion."""
_NUMBERS_OF_PARTS = range(4)


def prove(
    reduction: ReductionLike,
    size: int | None = None,
    *,
    k: int | None = None,
    sets: int | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> ProveResult:
    """Show that both maps work for every instance and every witness, or refute it.

    With a size, only that size is claimed. Without one, if there is no proof for every size, the
    sizes from 0 up are proved until the timeout, which is then 20 seconds unless it is given.
    """
    started, found, progress = perf_counter(), find_reduction(reduction), progress or silent
    scope = Scope(size or 0, k, sets)
    result = ProveResult(found, None if size is None else scope)
    settings = Settings(seed, engine, timeout=timeout, threads=cores(jobs) > 1, jobs=1)
    check_request(found, scope)
    if size is None or engine == "auto":
        progress("reading it for every size", 0, None)
        work = A_WHILE if size is None else A_MOMENT
        attempt = theorem_for(found, settings.budget(), work, seed)
        result.theorem, result.obstacle = (
            (None, attempt) if isinstance(attempt, str) else (attempt, None)
        )
    if size is not None:
        result = _at_one_size(result, settings, progress)
    elif result.theorem:
        _rest_on_theorem(result)
        steps = steps_of(type(found))
        result.claims = {
            x: step_theorem_for(found, found.source, x, settings.budget(), seed) for x in steps
        }
    else:
        seconds = SECONDS_FOR_SIZES if timeout is None else timeout
        _size_by_size(result, scope, replace(settings, timeout=seconds), progress)
    result.seconds = perf_counter() - started
    return result


def _rest_on_theorem(result: ProveResult) -> None:
    assert result.theorem
    result.verdict, result.reason, result.proved = "holds", None, list(DIRECTIONS)
    result.covers = result.covers or result.theorem.covers


def _at_one_size(result: ProveResult, settings: Settings, progress: Progress) -> ProveResult:
    if result.theorem is None:
        return prove_at_one_size(result, settings, progress)
    with suppress(CannotProve, TooLarge):
        second = prove_at_one_size(
            replace(result, proved=[], steps=[]), settings, progress, _BESIDE_A_THEOREM
        )
        if second.verdict != "undecided" or second.is_vacuous:
            return replace(second, theorem=result.theorem if second.verdict == "holds" else None)
    _rest_on_theorem(result)
    return result


def _size_by_size(
    result: ProveResult, scope: Scope, settings: Settings, progress: Progress
) -> None:
    bound = layout(result.reduction.source).bound
    is_open = bound and bound.counts_parts and bound.fixed is None and scope.k is None
    is_open = is_open and result.reduction.preserves != "optimum"
    ks = (
        [k for k in _NUMBERS_OF_PARTS if k >= (bound.least or 0)]
        if bound and is_open
        else [scope.k]
    )
    result.reason = result.obstacle
    with suppress(CannotProve, TooLarge):
        for size in count():
            for k in ks:
                bounded = ProveResult(result.reduction, replace(scope, size=size, k=k))
                bounded = prove_at_one_size(bounded, settings, partial(_at, size, progress))
                if bounded.counterexample:
                    result.verdict, result.reason = "violated", None
                    result.counterexample = bounded.counterexample
                if bounded.verdict != "holds" and not bounded.is_vacuous:
                    return
            result.proved_up_to, result.listed = size, bounded.listed
            result.covers = bounded.covers + ", and each smaller k" * (len(ks) > 1)


def _at(size: int, progress: Progress, *_: object) -> None:
    progress(f"size {size}", 0, None)
