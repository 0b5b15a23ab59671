"""Tell code that will never return from code that is not being given the chance.

The time of day cannot do that: it also passes while a process is stopped by Ctrl-Z, while its
machine is suspended, and while others crowd it out. So a call is charged only for the processor
time that it gets, and for the time that it spends asleep by its own choice.
"""

import os
import resource
import sys
import threading
from contextlib import suppress
from time import process_time
from typing import NamedTuple

from reductions.runtime import clock

_ASLEEP_BELOW = 0.02
"""The share of a tick that a sleeping process may spend on the processor."""


class Activity(NamedTuple):
    """Of a process, together with its threads and its descendants."""

    seconds: float
    """Processor time so far."""
    is_asleep: bool
    """None of them is running, ready to run or stopped. The thread that asks does not count."""


def activity_of(pid: int) -> Activity:
    import psutil  # Most runs never get here, and it is slow to import.

    seconds, states = 0.0, set()
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            seconds += sum(process.cpu_times()[:4])
            # Only Linux gives each thread an id with a state of its own.
            tasks = [x.id for x in process.threads()] if sys.platform == "linux" else [process.pid]
            asking = os.getpid(), threading.get_native_id()
            states |= {psutil.Process(task).status() for task in tasks if task not in asking}
        return Activity(seconds, states <= {psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE})
    return Activity(seconds, False)  # One of them has just ended, so something is going on.


class _Reading(NamedTuple):
    seconds: float
    waits: int
    hindrances: int
    """How often the process was stopped, or had to wait for its memory to be read from disk."""

    @classmethod
    def now(cls) -> "_Reading":
        usage = resource.getrusage(resource.RUSAGE_SELF)
        return cls(process_time(), usage.ru_nvcsw, usage.ru_majflt + clock.resumptions)


class Stopwatch:
    """Times this process from now on. It must be consulted at each tick of the clock."""

    def __init__(self) -> None:
        self._first = self._last = _Reading.now()
        self._asleep, self._has_exceeded = 0.0, False
        self._when_first_idle: Activity | None = None

    def exceeds(self, limit: float) -> bool:
        last, now = self._last, _Reading.now()
        self._last = now
        if (
            now.waits > last.waits
            and now.hindrances == last.hindrances
            and now.seconds - last.seconds < _ASLEEP_BELOW * clock.TICK_SECONDS
        ):
            self._asleep += clock.TICK_SECONDS
        if self._has_exceeded or now.seconds - self._first.seconds > limit:
            return True
        if self._asleep <= limit:
            return False
        # It may be waiting for a thread or a program of its own, which then gets the same limit.
        self._asleep, activity = 0, activity_of(os.getpid())
        self._when_first_idle = self._when_first_idle or activity
        worked = activity.seconds - self._when_first_idle.seconds
        self._has_exceeded = activity.is_asleep or worked > limit
        return self._has_exceeded
