"""Time a command in a process of its own."""

import os
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from time import perf_counter

REDUCTIONS = [sys.executable, "-m", "reductions"]


@dataclass(frozen=True)
class Measurement:
    status: int | None
    """None if it was stopped at the cap."""
    seconds: float
    megabytes: float
    out: str
    err: str


def measure(command, cap=600, folder=None):
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err, cwd=folder)
        timer = threading.Timer(cap, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        timer.cancel()
        out.seek(0)
        err.seek(0)
        code = process.returncode if seconds < cap else None
        return Measurement(code, min(seconds, cap), usage.ru_maxrss / 1024, out.read(), err.read())
