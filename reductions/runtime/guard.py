"""Stop code that does not watch the clock itself, such as a user's construction."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from math import inf
from typing import Any, TypeVar

from reductions.runtime.activity import Stopwatch
from reductions.runtime.clock import can_tick, ticking
from reductions.runtime.pool import Crash, Pool, survived
from reductions.runtime.tracebacks import in_users_definition
from reductions.solvers.budget import Budget, OutOfBudget

T = TypeVar("T")


class Overrun(BaseException):
    """A call did not return in time. It passes through the user's ``except Exception``."""


class _TimeUp(BaseException):
    """The time limit, in a form that passes through the user's ``except Exception``."""


def guarded(
    function: Callable[[], T],
    budget: Budget,
    *,
    call_limit: float = inf,
    isolated: bool = False,
    keep: Sequence[Any] = (),
    megabytes: float | None = None,
) -> T:
    """Call a function, raising `OutOfBudget` if it runs past the deadline.

    It runs in a worker if it is to be ``isolated``, or if this thread cannot be interrupted. Its
    result is then a copy, apart from the objects to ``keep``.
    """
    guard = Guard(budget, call_limit)

    def run(_: None = None) -> T:
        with guard.watching():
            return guard.call(function)

    if not isolated and (can_tick() or not guard.is_needed):
        return run()
    with Pool(run, 1, budget.deadline, keep, call_limit + 1, megabytes) as pool:
        [outcome] = pool.map([None], traced=True)
    if isinstance(outcome, Crash):
        budget.spend(0)  # Being stopped at the deadline can end a worker in many ways.
    result: T = survived(outcome)
    return result


class Guard:
    def __init__(self, budget: Budget, call_limit: float = inf) -> None:
        self.budget, self.call_limit = budget, call_limit
        self._calls = 0
        self._inside = self._struck = False
        self._timed: tuple[object, Stopwatch] | None = None
        """The last sign of progress, and the time that has been charged since."""

    @property
    def is_needed(self) -> bool:
        return min(self.budget.deadline, self.call_limit) < inf

    def watching(self) -> AbstractContextManager[None]:
        """Only within this block, which must be on a process's main thread, are calls stopped."""
        return ticking(self._tick) if self.is_needed else nullcontext()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        self._calls += 1
        outer = self._inside
        try:
            self._inside = True
            return function(*arguments)
        finally:
            self._inside = outer
            # Whatever came of an interrupted call says nothing about the code.
            if self._struck:
                raise OutOfBudget from None

    def _tick(self) -> None:
        # A problem's verifier is called from too many places to wrap, so look for it on the stack.
        if not self._inside and not in_users_definition():
            return
        if not self.budget.seconds_left:
            self._struck = self._inside
            raise _TimeUp if self._inside else OutOfBudget
        progress = self._calls, 0 if self._inside else self.budget.spent
        if self._timed is None or self._timed[0] != progress:
            self._timed = progress, Stopwatch()
        elif self._timed[1].exceeds(self.call_limit):
            raise Overrun(f"no result after {self.call_limit:g} s, as in an endless loop")
