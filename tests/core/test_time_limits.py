"""Only time that the code really had may count against it, and a time-out is never lost."""

import os
import signal
import subprocess
import sys
import time

import networkx as nx
import psutil
import pytest

from reductions import check, problems
from reductions.runtime import activity
from reductions.runtime.guard import Overrun, guarded
from reductions.solvers.budget import Budget, OutOfBudget
from tests.core.subjects import variant

EDGE = problems.VertexCover(nx.path_graph(2), 1)
LIMIT = 0.5


def test_ctrl_z_refutes_nothing(tmp_path):
    """The construction stops its whole process group, as the terminal would."""
    (tmp_path / "edge.edges").write_text("a b\n")
    (tmp_path / "paused.py").write_text(
        "import os, signal, time\n"
        "from reductions import Reduction, problems\n"
        "class Paused(Reduction):\n"
        "    source = target = problems.VertexCover\n"
        "    def construct(self, x):\n"
        "        if not os.path.exists('paused'):\n"
        "            open('paused', 'w').close()\n"
        "            time.sleep(0.15)\n"
        "            os.killpg(0, signal.SIGSTOP)\n"
        "            time.sleep(0.15)\n"
        "        return x\n"
    )
    command = [sys.executable, "-m", "reductions", "check", "paused.py", "edge.edges", "-k", "1"]
    process = subprocess.Popen([*command, "--call-limit", "2"], start_new_session=True)
    try:
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        time.sleep(3)
    finally:
        os.killpg(process.pid, signal.SIGCONT)
    assert process.wait() == 0


def test_a_worker_that_alone_is_stopped_is_not_stuck():
    def stopped(self, instance):
        waker = "import os, signal, time, psutil\n"
        waker += "while psutil.Process(os.getppid()).status() != 'stopped': time.sleep(0.01)\n"
        waker += f"time.sleep({LIMIT + 2}); os.kill(os.getppid(), signal.SIGCONT)"
        if not os.path.exists("done"):
            child = subprocess.Popen([sys.executable, "-c", waker])
            os.kill(os.getpid(), signal.SIGSTOP)
            child.kill()
            open("done", "w").close()

    assert check(variant(meddle=stopped), EDGE, call_limit=LIMIT).verdict == "holds"


def test_waiting_for_a_stopped_program_is_not_an_endless_loop():
    def wait_for_it(self, instance):
        child = subprocess.Popen(["sleep", "100"])
        psutil.Process(child.pid).suspend()
        time.sleep(2 * LIMIT)
        child.kill()
        child.wait()

    assert check(variant(meddle=wait_for_it), EDGE, call_limit=LIMIT).verdict == "holds"


def test_waiting_for_an_endless_program_is_one():
    child = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        with pytest.raises(Overrun):
            guarded(child.wait, Budget(), call_limit=0.2)
    finally:
        child.kill()
        child.wait()


@pytest.mark.parametrize(
    ("each_tick", "is_charged"),
    [
        pytest.param((0.0001, 0, 0), False, id="crowded out"),
        pytest.param((0.0001, 1, 1), False, id="stopped again and again, or swapped out"),
        pytest.param((0.0001, 1, 0), True, id="asleep"),
        pytest.param((0.1, 0, 0), True, id="busy"),
    ],
)
def test_what_a_call_is_charged_for(each_tick, is_charged, monkeypatch):
    readings = (activity._Reading(*(n * x for x in each_tick)) for n in range(1000))
    monkeypatch.setattr(activity._Reading, "now", lambda: next(readings))
    monkeypatch.setattr(activity, "activity_of", lambda pid: activity.Activity(0, True))
    stopwatch = activity.Stopwatch()
    assert any(stopwatch.exceeds(4) for _ in range(600)) == is_charged


class EndlessToFinalize:
    def __del__(self):
        while True:
            pass


def finalize_then_spin():
    EndlessToFinalize()
    while True:
        pass


@pytest.mark.parametrize(
    ("seconds", "call_limit", "stop"), [(0.05, float("inf"), OutOfBudget), (None, 0.05, Overrun)]
)
def test_a_time_out_inside_a_finalizer(seconds, call_limit, stop, monkeypatch):
    reported = []
    monkeypatch.setattr(sys, "unraisablehook", reported.append)
    with pytest.raises(stop):
        guarded(finalize_then_spin, Budget(seconds), call_limit=call_limit)
    assert not reported


def test_a_time_out_in_the_last_finalizer_is_not_lost():
    with pytest.raises(OutOfBudget):
        guarded(lambda: EndlessToFinalize() is None, Budget(0.05))


def test_a_finalizers_own_error_is_still_reported(monkeypatch):
    class Faulty:
        def __del__(self):
            raise ZeroDivisionError

    reported = []
    monkeypatch.setattr(sys, "unraisablehook", reported.append)
    guarded(lambda: Faulty() is None, Budget(600))
    assert [x.exc_type for x in reported] == [ZeroDivisionError]
