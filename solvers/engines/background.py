"""Native calls that leave the calling thread free to notice Ctrl-C."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")


@contextmanager
def in_background(call: Callable[[], T], stop: Callable[[], object]) -> Iterator[Future[T]]:
    """Run a call that releases the GIL. Leaving the block stops it, and waits until it has."""
    with ThreadPoolExecutor(1, initializer=_leave_signals_to_the_main_thread) as pool:
        future = pool.submit(call)
        try:
            yield future
        finally:
            while not future.done():
                stop()
                wait([future], timeout=0.01)


def imported(name: str) -> Any:
    """An interrupt while a native module starts would come out as an ImportError."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGALRM])
    try:
        return import_module(name)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _leave_signals_to_the_main_thread() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGALRM])
