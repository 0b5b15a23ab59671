"""Time a command in a process of its own.

A process's peak memory starts from that of its parent, so this file, run as a small script, stands
between the benchmark and the command.
"""

import json
import os
import subprocess
import sys
import threading
from tempfile import TemporaryFile
from time import perf_counter
from typing import NamedTuple

REDUCTIONS = [sys.executable, "-m", "reductions"]


class Measurement(NamedTuple):
    status: int | None
    """None if it was stopped at the cap."""
    seconds: float
    megabytes: float
    out: str
    err: str


def measure(command, cap=600, folder=None):
    launcher = [sys.executable, "-I", "-S", __file__, *map(str, [cap, *command])]
    return Measurement(*json.loads(subprocess.check_output(launcher, cwd=folder)))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def launch(cap, command):
    with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
        started = perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=err)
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


if __name__ == "__main__":
    print(json.dumps(launch(float(sys.argv[1]), sys.argv[2:])))
