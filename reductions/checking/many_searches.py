"""Search several reductions in one run, as a grader does. One bad file does not stop the rest."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from instances.errors import InputError
from reductions.checking.search import CALL_LIMIT, VerifyResult, verify
from reductions.checking.tracebacks import user_frames, user_part_of_dump, user_traceback
from reductions.checking.watchdog import Overrun, Watchdog
from reductions.checking.workers import Announce, Crash, Workers
from reductions.loading import ReductionLike, find_reductions
from reductions.reports.result import Result
from solvers.budget import Budget

_LOAD_SECONDS_PER_CALL_SECOND = 2


@dataclass
class VerifyResults(Result):
    results: list[VerifyResult] = field(default_factory=list)
    unusable: dict[str, str] = field(default_factory=dict)
    """What could not be searched at all, with the reason."""

    @property
    def verdict(self) -> str:
        verdicts = {result.verdict for result in self.results}
        if "violated" in verdicts:
            return "violated"
        return "holds" if verdicts == {"holds"} and not self.unusable else "undecided"

    @property
    def exit_status(self) -> int:
        return {"holds": 0, "violated": 1, "undecided": 2 if self.unusable else 3}[self.verdict]

    def to_json(self) -> dict[str, Any]:
        unusable = [{"reduction": name, "error": error} for name, error in self.unusable.items()]
        results = [result.to_json() for result in self.results]
        return {"verdict": self.verdict, "results": results, "unusable": unusable}

    def __rich__(self) -> Any:
        from reductions.reports.searches import searches_view

        return searches_view(self)


def verify_all(
    reductions: Iterable[ReductionLike], *, timeout: float | None = None, **options: Any
) -> VerifyResults:
    """`verify` each reduction, and each one in a file. The time limit is for them all."""
    budget, names, outcome = Budget(timeout), list(reductions), VerifyResults()
    searched = 0
    for name in names:
        try:
            if ".py" in str(name) and isinstance(name, str | os.PathLike):
                _try_loading(str(name), options.get("call_limit", CALL_LIMIT), budget)
            for reduction in find_reductions(name):
                if (searched := searched + 1) > 1 and options.get("stream") == "-":
                    raise InputError("standard input can feed only one reduction; use a file")
                outcome.results.append(verify(reduction, timeout=budget.timeout, **options))
        except Exception as error:
            if len(names) == 1 or not (isinstance(error, InputError) or user_frames(error)):
                raise
            known = isinstance(error, InputError)
            outcome.unusable[str(name)] = str(error) if known else user_traceback(error)
    return outcome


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
