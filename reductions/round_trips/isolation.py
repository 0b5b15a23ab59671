"""Run something in a child process, so that whatever it changes is thrown away."""

import os
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from signal import SIGINT, SIGKILL
from traceback import format_exc
from typing import Any, TypeVar

from reductions.instances.errors import InputError
from reductions.runtime.guard import ticking
from reductions.runtime.pool import fork
from reductions.solvers.budget import OutOfBudget

T = TypeVar("T")
Listener = Callable[..., None]
_SECONDS_TO_WIND_UP = 0.5


def isolated(function: Callable[[Listener], T], listener: Listener) -> T:
    """The function's result, which must be picklable. Its calls to the listener happen here."""
    pipe, far_end = Pipe(duplex=False)
    parent, child = os.getpid(), fork()
    if not child:
        try:
            _serve(function, far_end, parent)
        finally:
            os._exit(0)
    far_end.close()
    try:
        while (message := pipe.recv())[0] == "told":
            listener(*message[1])
        pipe.poll(_SECONDS_TO_WIND_UP)
    except EOFError:
        raise InputError("its process ended without a result") from None
    except KeyboardInterrupt:
        # Let a search save its progress. The pipe closes when the child has ended.
        os.kill(child, SIGINT)
        pipe.poll(_SECONDS_TO_WIND_UP)
        raise
    finally:
        os.kill(child, SIGKILL)
        os.waitpid(child, 0)
        pipe.close()
    if message[0] == "raised":
        raise message[1]
    result: T = message[1]
    return result


def _serve(function: Callable[[Listener], Any], pipe: Connection, parent: int) -> None:
    def leave_with_parent() -> None:
        if os.getppid() != parent:
            os._exit(1)

    try:
        with ticking(leave_with_parent):
            pipe.send(("done", function(lambda *told: pipe.send(("told", told)))))
    except (InputError, OutOfBudget) as error:
        pipe.send(("raised", error))
    except Exception:
        pipe.send(("raised", RuntimeError(f"in a child process:\n{format_exc()}")))
