"""Run tasks in forked processes, so that nothing a user's code does can end the search.

Forking lets a reduction that was defined anywhere, even inside a function, reach the workers.
"""

import ctypes
import faulthandler
import gc
import os
import signal
import sys
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from mmap import mmap
from multiprocessing import Pipe
from multiprocessing.connection import wait
from tempfile import TemporaryFile
from time import monotonic
from traceback import format_exc
from typing import Any, NoReturn, Protocol

import cloudpickle

from reductions.instances.errors import InputError
from reductions.runtime.guard import ticking
from reductions.runtime.remarks import open_remarks
from reductions.solvers.budget import OutOfBudget

Announce = Callable[[Any], None]
_SET_PARENT_DEATH_SIGNAL = 1
_MOST_DEATHS = 6
_GRACE_SECONDS = 0.3
_PULSE_SECONDS = 0.2
_SECONDS_TO_RETIRE = 2


class Job(Protocol):
    """The work itself. Tasks, results and announcements must be picklable; the job need not be."""

    patience: float
    """Seconds without running Python code after which a worker is taken to be stuck."""

    def run(self, task: Any, announce: Announce | None) -> Any:
        """After a worker has died, it is given ``announce``, to say what it is about to do."""

    def tick(self) -> None:
        """Called several times a second, in the middle of `run`."""


@dataclass
class Crash:
    """Stands for the result of a task that ended its worker twice at the same announcement."""

    announcement: Any
    cause: str
    traceback: str


def cores(jobs: int | None) -> int:
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, but is {jobs}")
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return jobs or usable or 1


def _send(pipe: Any, *message: Any) -> None:
    """An instance may hold objects of classes that a user defined inside a function."""
    pipe.send_bytes(cloudpickle.dumps(message))


def fork() -> int:
    sys.stdout.flush()
    # Python warns if there are other threads. Ours only draw a progress bar.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child and sys.platform == "linux":
        # Inside native code, a child cannot notice by itself that its parent has been killed.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    return child


@dataclass
class _Ticket:
    task: Any
    deaths: int = 0
    announcement: Any = None
    announced: int = 0
    announced_before: int = 0
    """How many announcements the previous worker made before it died."""
    outcome: tuple[str, Any] | None = None


class Workers:
    def __init__(self, job: Job, jobs: int, deadline: float = float("inf")) -> None:
        self._job, self._jobs, self._deadline = job, jobs, deadline
        self._idle: list[_Worker] = []

    def map(self, tasks: Iterable[Any], traced: bool = False) -> Generator[Any, None, None]:
        """The results in order. Only a few tasks are taken ahead, so memory stays constant."""
        source = iter(tasks)
        tickets: deque[_Ticket] = deque()
        busy: dict[_Worker, _Ticket] = {}
        try:
            while True:
                while len(busy) < self._jobs and len(tickets) < 4 * self._jobs:
                    if (task := next(source, None)) is None:
                        break
                    tickets.append(_Ticket(task, deaths=int(traced)))
                    self._start(tickets[-1], busy)
                if not tickets:
                    return
                if tickets[0].outcome is None:
                    self._listen(busy)
                    continue
                status, value = tickets[0].outcome
                tickets.popleft()
                if status == "raised":
                    raise value
                yield value
        finally:
            for worker in busy:
                worker.end()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().retire()

    def _start(self, ticket: _Ticket, busy: dict["_Worker", _Ticket]) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._job)
        busy[worker] = ticket
        with suppress(OSError):  # If it has died, listening finds out.
            _send(worker.pipe, ticket.task, ticket.deaths > 0)

    def _listen(self, busy: dict["_Worker", _Ticket]) -> None:
        if monotonic() > self._deadline + _GRACE_SECONDS:
            raise OutOfBudget
        ready = wait([worker.pipe for worker in busy], _PULSE_SECONDS)
        for worker in [] if ready else busy:
            worker.take_pulse(self._job.patience)
        for worker in [worker for worker in busy if worker.pipe in ready]:
            ticket = busy[worker]
            try:
                status, value = worker.pipe.recv()
            except (EOFError, OSError):
                del busy[worker]
                self._after_death(ticket, *worker.end(), busy)
                continue
            if status == "announced":
                ticket.announcement, ticket.announced = value, ticket.announced + 1
            else:
                ticket.outcome = status, value
                self._idle.append(worker)
                del busy[worker]

    def _after_death(
        self, ticket: _Ticket, cause: str, traceback: str, busy: dict["_Worker", _Ticket]
    ) -> None:
        # A worker that was killed from outside does not die twice in one place. One that dies of
        # any other cause, having said where it was, need not be asked again.
        certain = "SIGKILL" not in cause or ticket.announced == ticket.announced_before
        if ticket.announced and certain:
            ticket.outcome = "done", Crash(ticket.announcement, cause, traceback)
        elif ticket.deaths >= _MOST_DEATHS:
            raise InputError(f"a worker keeps dying ({cause})\n{traceback}".strip())
        else:
            ticket.deaths += 1
            ticket.announced_before, ticket.announced = ticket.announced, 0
            self._start(ticket, busy)


class _Worker:
    def __init__(self, job: Job) -> None:
        self.pipe, far_end = Pipe()
        self._log = TemporaryFile()  # noqa: SIM115
        self._pulse, self._silent_seconds, self._stuck = mmap(-1, 1), 0.0, False
        parent, self._pid = os.getpid(), fork()
        if not self._pid:
            try:
                self._serve(job, far_end, parent)
            finally:
                os._exit(1)
        far_end.close()

    def take_pulse(self, patience: float) -> None:
        """Stop a worker that runs no Python code, having it first write down where it stands."""
        self._silent_seconds = 0 if self._pulse[0] else self._silent_seconds + _PULSE_SECONDS
        self._pulse[0] = 0
        if self._silent_seconds > patience:
            os.kill(self._pid, signal.SIGKILL if self._stuck else signal.SIGUSR1)
            self._stuck = True

    def retire(self) -> None:
        """Let an idle worker exit by itself, so that a profiler or coverage tool sees its work."""
        with suppress(OSError):
            _send(self.pipe, None, False)
            self.pipe.poll(_SECONDS_TO_RETIRE)
        self.end()

    def end(self) -> tuple[str, str]:
        """Stop the process. Gives how it ended and, after a crash, where its code stood."""
        os.kill(self._pid, signal.SIGKILL)
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        self.pipe.close()
        with self._log:
            self._log.seek(0)
            log = self._log.read().decode(errors="replace").partition("Extension modules")[0]
        if self._stuck:
            return "it was stuck, as in an endless loop", log
        return f"signal {signal.Signals(-code).name}" if code < 0 else f"exit status {code}", log

    def _serve(self, job: Job, pipe: Any, parent: int) -> NoReturn:
        # Ctrl-C is for the parent, and a user's prints must not mix with results.
        signal.pthread_sigmask(signal.SIG_SETMASK, [signal.SIGINT])
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        sys.stdout = sys.stderr = open_remarks()
        faulthandler.enable(self._log)
        faulthandler.register(signal.SIGUSR1, self._log)
        gc.freeze()  # Collecting what the parent made would copy all of its memory.

        def tick() -> None:
            if os.getppid() != parent:
                os._exit(1)
            self._pulse[0] = 1
            job.tick()

        with ticking(tick):
            while True:
                task, traced = pipe.recv()
                if task is None:
                    os._exit(0)
                announce = (lambda what: _send(pipe, "announced", what)) if traced else None
                try:
                    _send(pipe, "done", job.run(task, announce))
                except InputError as error:
                    pipe.send(("raised", error))
                except Exception:
                    pipe.send(("raised", RuntimeError(f"in a worker:\n{format_exc()}")))
