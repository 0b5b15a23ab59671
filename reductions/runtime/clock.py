"""A timer that runs code in the middle of whatever the main thread is doing."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_TICK_SECONDS = 0.1
_ticks: list[Callable[[], None]] = []
os.register_at_fork(after_in_child=_ticks.clear)


def can_tick() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def ticking(tick: Callable[[], None]) -> Iterator[None]:
    """Call ``tick`` several times a second, after those of any enclosing blocks."""
    outer = list(_ticks)

    def ring(*_: object) -> None:
        for each in (*outer, tick):
            each()

    handler = signal.signal(signal.SIGALRM, ring)
    timer = (
        signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS) if not outer else None
    )
    _ticks.append(tick)
    try:
        yield
    finally:
        if timer:
            signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
        _ticks[:] = outer
