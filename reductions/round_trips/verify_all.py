"""Search several reductions in one run, as a grader does. One bad file does not stop the rest."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from inspect import getfile
from pathlib import Path
from typing import Any

from reductions.catalog.finding import ProblemLike, ReductionLike, find_problem, find_reductions
from reductions.instances.errors import InputError
from reductions.instances.problem import Problem
from reductions.report.result import Judged
from reductions.round_trips.counterexample import fault_account
from reductions.round_trips.isolation import Listener, isolated
from reductions.round_trips.records import Record
from reductions.round_trips.verify import CALL_LIMIT, VerifyResult, verify
from reductions.runtime.guard import Overrun, Watchdog
from reductions.runtime.pool import Announce, Crash, Workers
from reductions.runtime.tracebacks import user_part_of_dump, user_traceback
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.engines import load_libraries
from reductions.solvers.solution import SolverFault

_LOAD_SECONDS_PER_CALL_SECOND = 2
_ONE_STREAM = "standard input can feed only one reduction; name one, or use a file"


@dataclass
class VerifyResults(Judged):
    results: list[Record] = field(default_factory=list)
    unusable: dict[str, str] = field(default_factory=dict)
    """What could not be searched at all, with the reason."""
    unfinished: list[str] = field(default_factory=list)
    """What the time ran out before."""

    @property
    def verdict(self) -> str:
        verdicts = {result.verdict for result in self.results}
        if "violated" in verdicts:
            return "violated"
        return (
            "holds"
            if verdicts == {"holds"} and not (self.unusable or self.unfinished)
            else "undecided"
        )

    @property
    def exit_status(self) -> int:
        return {"holds": 0, "violated": 1, "undecided": 2 if self.unusable else 3}[self.verdict]

    def to_json(self) -> dict[str, Any]:
        unusable = [{"reduction": name, "error": error} for name, error in self.unusable.items()]
        results = [result.to_json() for result in self.results]
        return {
            "verdict": self.verdict,
            "results": results,
            "unusable": unusable,
            "unfinished": self.unfinished,
        }

    def __rich__(self) -> Any:
        from reductions.report.searches import searches_view

        return searches_view(self)


def verify_all(
    reductions: Iterable[ReductionLike],
    *,
    timeout: float | None = None,
    save_in: str | Path | None = None,
    between: Sequence[ProblemLike] | None = None,
    pictures: bool = False,
    progress: Listener | None = None,
    **options: Any,
) -> VerifyResults:
    """`verify` each reduction, and each one in a file. The time limit is for them all.

    Each file is loaded in a process of its own, so that it cannot change another's verdict.
    ``between`` gives the source and the target that each reduction must have.
    ``pictures`` keeps what a page needs to draw the counterexamples.
    """
    budget, outcome = Budget(timeout), VerifyResults()
    names = [reductions] if isinstance(reductions, str) else list(reductions)
    tell = progress or (lambda *_: None)
    if options.get("stream") == "-" and len(names) > 1:
        raise InputError(_ONE_STREAM)
    for name in names:
        search = partial(_search, name, budget, between, save_in, pictures, options)
        try:
            is_file = ".py" in str(name) and isinstance(name, str | os.PathLike)
            if is_file:
                _try_loading(str(name), options.get("call_limit", CALL_LIMIT), budget)
            load_libraries()
            if len(names) == 1:
                outcome.results += search(tell)
            else:
                guarded = partial(_explaining_errors, search, save_in)
                outcome.results += isolated(guarded, tell) if is_file else guarded(tell)
        except OutOfBudget:
            outcome.unfinished.append(str(name))
        except InputError as error:
            if len(names) == 1:
                raise
            outcome.unusable[str(name)] = str(error)
    if budget.seconds_left:
        for path in filter(None, (record.kept_checkpoint for record in outcome.results)):
            with suppress(OSError):
                path.unlink()
    return outcome


def _search(
    name: ReductionLike,
    budget: Budget,
    between: Sequence[ProblemLike] | None,
    save_in: str | Path | None,
    pictures: bool,
    options: dict[str, Any],
    tell: Listener,
) -> list[Record]:
    def advance(result: VerifyResult) -> None:
        stage = result.stages[-1]
        size = "" if stage.size is None else f"size {stage.size}, "
        text = f"{result.reduction.name}: {size}{result.tally.instances:,} instances"
        tell(text, stage.parts_done, stage.length)

    found, records = find_reductions(name), []
    if options.get("stream") == "-" and len(found) > 1:
        raise InputError(_ONE_STREAM)
    if between:
        source, target = map(find_problem, between)
        found = [x for x in found if _same(x.source, source) and _same(x.target, target)]
        if not found:
            ends = f"from {source.problem_name} to {target.problem_name}"
            raise InputError(f"{name} has no reduction {ends}")
    for reduction in found:
        result = verify(
            reduction, timeout=budget.timeout, progress=advance, keep_checkpoint=True, **options
        )
        if result.counterexample and save_in is not None:
            result.counterexample.save(reduction, save_in)
        records.append(Record.of(result, pictures))
    return records


def _same(problem: type[Problem], other: type[Problem]) -> bool:
    """A file that is both imported and named gives two classes for one problem."""
    places = [(x.__qualname__, os.path.realpath(getfile(x))) for x in (problem, other)]
    return places[0] == places[1]


def _explaining_errors(
    search: Callable[[Listener], list[Record]], save_in: str | Path | None, tell: Listener
) -> list[Record]:
    try:
        return search(tell)
    except (InputError, OutOfBudget):
        raise
    except SolverFault as fault:
        raise InputError(fault_account(fault, save_in)) from None
    except Exception as error:
        raise InputError(user_traceback(error)) from None


def _try_loading(name: str, call_limit: float, budget: Budget) -> None:
    """Load a user's file in a worker first, in case its top level crashes or never ends."""
    with closing(
        Workers(_Loading(call_limit * _LOAD_SECONDS_PER_CALL_SECOND), 1, budget.deadline)
    ) as workers:
        [outcome] = workers.map([name], traced=True)
    if isinstance(outcome, Crash):
        where = user_part_of_dump(outcome.traceback) or ""
        raise InputError(
            f"{name} ended its process while loading: {outcome.cause}\n{where}".strip()
        )


class _Loading:
    def __init__(self, seconds: float) -> None:
        self.patience = seconds + 1
        self._watchdog = Watchdog(Budget(), seconds)

    def tick(self) -> None:
        self._watchdog.tick()

    def run(self, name: str, announce: Announce | None) -> None:
        if announce:
            announce(name)
        for stream in (1, 2):  # Whatever it prints, it will print again when really loaded.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        try:
            self._watchdog.call(find_reductions, name)
        except Overrun as error:
            raise InputError(f"{name} could not be loaded:\n{user_traceback(error)}") from None
