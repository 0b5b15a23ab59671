"""Stop code that does not watch the clock itself, such as a user's construction."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic, process_time
from typing import Any

from reductions.runtime.tracebacks import in_users_definition
from reductions.solvers.budget import Budget, OutOfBudget

_TICK_SECONDS = 0.1
_ASLEEP_BELOW = 0.02
"""The share of a core under which a call is waiting for something, and not merely crowded out."""


class Overrun(BaseException):
    """A call did not return in time. It passes through the user's ``except Exception``."""


class _TimeUp(BaseException):
    """The time limit, in a form that passes through the user's ``except Exception``."""


class Watchdog:
    def __init__(self, budget: Budget, call_limit: float = inf) -> None:
        self.budget, self.call_limit = budget, call_limit
        self._calls = 0
        self._inside = self._struck = False
        self._seen: tuple[Any, float, float] = (None, 0, 0)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function, which `ticking` may interrupt."""
        self._calls += 1
        try:
            self._inside = True
            return function(*arguments)
        finally:
            self._inside = False
            # Whatever came of an interrupted call says nothing about the code.
            if self._struck:
                raise OutOfBudget from None

    def tick(self) -> None:
        # A problem's verifier is called from too many places to wrap, so look for it on the stack.
        if not self._inside and not in_users_definition():
            return
        if not self.budget.seconds_left:
            self._struck = self._inside
            raise _TimeUp if self._inside else OutOfBudget
        progress = self._calls, 0 if self._inside else self.budget.spent
        if self._seen[0] != progress:
            self._seen = progress, monotonic(), process_time()
        waited, worked = monotonic() - self._seen[1], process_time() - self._seen[2]
        if worked > self.call_limit or (
            waited > self.call_limit and worked < _ASLEEP_BELOW * waited
        ):
            raise Overrun(f"no result after {self.call_limit:g} s, as in an endless loop")


@contextmanager
def ticking(tick: Callable[[], None], wanted: bool = True) -> Iterator[None]:
    """Call ``tick`` several times a second, in the middle of whatever the main thread is doing."""
    if not wanted or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGALRM, lambda *_: tick())
    timer = signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
