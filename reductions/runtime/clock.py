"""A timer that runs code in the middle of whatever the main thread is doing."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

TICK_SECONDS = 0.1
_SECONDS_TO_TRY_AGAIN = 0.001
_ticks: list[Callable[[], None]] = []
os.register_at_fork(after_in_child=_ticks.clear)

resumptions = 0
"""How often this process has been continued after a stop, while the timer ran."""


def can_tick() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def ticking(tick: Callable[[], None]) -> Iterator[None]:
    """Call ``tick`` several times a second, after those of any enclosing blocks.

    It may raise an exception to stop the block. If that lands in a finalizer, such as ``__del__``,
    Python can only print and drop it. It is then dropped in silence, and the next tick comes early.
    """
    outer, report_unraisable = list(_ticks), sys.unraisablehook
    raised: list[BaseException] = []

    def ring(_: int, frame: FrameType | None) -> None:
        if frame and frame.f_code is on_unraisable.__code__:
            return
        try:
            for each in (*outer, tick):
                each()
        except BaseException as error:
            raised[:] = [error]
            raise

    def on_unraisable(unraisable: Any) -> None:
        if unraisable.exc_value in raised:
            raised.clear()
            signal.setitimer(signal.ITIMER_REAL, _SECONDS_TO_TRY_AGAIN, TICK_SECONDS)
        else:
            report_unraisable(unraisable)

    on_alarm = signal.signal(signal.SIGALRM, ring)
    on_continue = signal.signal(signal.SIGCONT, _count_resumption)
    sys.unraisablehook = on_unraisable
    timer = signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS) if not outer else None
    _ticks.append(tick)
    try:
        yield
    finally:
        if timer:
            signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, on_alarm)
        signal.signal(signal.SIGCONT, on_continue)
        sys.unraisablehook = report_unraisable
        _ticks[:] = outer
        raised.clear()


def _count_resumption(*_: object) -> None:
    global resumptions
    resumptions += 1
