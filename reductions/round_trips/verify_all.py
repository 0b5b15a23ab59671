"""Search several reductions in one run, as a grader does. One bad file does not stop the rest."""

import os
from collections.abc import Iterable, Sequence
from inspect import getfile
from pathlib import Path
from typing import Any

from reductions.catalog.finding import ProblemLike, ReductionLike, find_problem, find_reductions
from reductions.instances.errors import InputError
from reductions.instances.problem import Problem
from reductions.round_trips.graded import Record, VerifyResults
from reductions.round_trips.verify import verify
from reductions.runtime.guard import Overrun, guarded
from reductions.runtime.pool import Crash
from reductions.runtime.progress import Progress
from reductions.runtime.tracebacks import user_traceback
from reductions.search.checkpoint import discard
from reductions.search.findings import fault_account
from reductions.search.many import side_by_side
from reductions.search.settings import CALL_LIMIT
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.solution import SolverFault

_LOAD_SECONDS_PER_CALL_SECOND = 2
_ONE_STREAM = "standard input can feed only one reduction; name one, or use a file"


def verify_all(
    reductions: Iterable[ReductionLike],
    *,
    timeout: float | None = None,
    save_in: str | Path | None = None,
    between: Sequence[ProblemLike] | None = None,
    pictures: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> VerifyResults:
    """`verify` each reduction, and each one in a file. The time limit is for them all.

    Each file is loaded in a process of its own, so that it cannot change another's verdict.
    ``between`` gives the source and the target that each reduction must have.
    ``pictures`` keeps what a page needs to draw the counterexamples.
    """
    budget, outcome = Budget(timeout), VerifyResults()
    names = [reductions] if isinstance(reductions, str) else list(reductions)
    if options.get("stream") == "-" and len(names) > 1:
        raise InputError(_ONE_STREAM)

    def search(name: ReductionLike, jobs: int, progress: Progress) -> list[Record] | str:
        shared: dict[str, Any] = {
            "jobs": jobs,
            "progress": progress,
            "save_in": save_in,
            "keep_checkpoint": True,
        }
        try:
            return [
                Record.of(verify(x, timeout=budget.timeout, **shared | options), pictures)
                for x in _chosen(name, between, budget, options)
            ]
        except Exception as error:
            if len(names) == 1 or isinstance(error, OutOfBudget):
                raise
            if isinstance(error, SolverFault):
                return fault_account(error, save_in)
            return str(error) if isinstance(error, InputError) else user_traceback(error)

    for name, found in zip(names, side_by_side(search, names, budget, jobs, progress), strict=True):
        if found is None or (isinstance(found, Crash) and found.from_outside):
            outcome.unfinished.append(str(name))
        elif isinstance(found, list):
            outcome.results += found
        else:
            ended = isinstance(found, Crash) and f"its process ended: {found.cause}"
            outcome.unusable[str(name)] = ended or str(found)
    if budget.seconds_left:
        discard(record.checkpoint for record in outcome.results)
    return outcome


def _chosen(
    name: ReductionLike, between: Sequence[ProblemLike] | None, budget: Budget, options: Any
) -> list[Any]:
    if ".py" in str(name) and isinstance(name, str | os.PathLike):
        limit = options.get("call_limit", CALL_LIMIT) * _LOAD_SECONDS_PER_CALL_SECOND
        # In a worker first, in case its top level crashes or never ends.
        guarded(lambda: _load_quietly(str(name)), budget, call_limit=limit, isolated=True)
    found = find_reductions(name)
    if options.get("stream") == "-" and len(found) > 1:
        raise InputError(_ONE_STREAM)
    if between:
        source, target = map(find_problem, between)
        found = [x for x in found if _same(x.source, source) and _same(x.target, target)]
        if not found:
            ends = f"from {source.problem_name} to {target.problem_name}"
            raise InputError(f"{name} has no reduction {ends}")
    return found


def _load_quietly(name: str) -> None:
    for stream in (1, 2):  # Whatever it prints, it will print again when really loaded.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    try:
        find_reductions(name)
    except Overrun as error:
        raise InputError(f"{name} could not be loaded:\n{user_traceback(error)}") from None


def _same(problem: type[Problem], other: type[Problem]) -> bool:
    """A file that is both imported and named gives two classes for one problem."""
    places = [(x.__qualname__, os.path.realpath(getfile(x))) for x in (problem, other)]
    return places[0] == places[1]
