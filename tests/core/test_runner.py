"""One runner and one guard, for reductions and lemmas alike."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import pytest

from reductions import (
    InputError,
    Lemma,
    Problem,
    check,
    check_lemmas,
    problems,
    prove,
    solve,
    step,
    verify,
)
from reductions.fields import Number
from reductions.report.blocks import Table
from reductions.report.terminal import as_text, rendered
from reductions.search import checkpoint
from reductions.shapes import Subset
from tests.core.subjects import GOOD, Complement, interrupted_after, on_a_triangle, variant

EDGE = problems.VertexCover(nx.path_graph(2), 1)
HALF = """
from reductions import Lemma, problems, step

class Half(Lemma):
    over = problems.VertexCover

    @step
    def optimum_is_small(self, instance):
        return 2 * self.optimum(instance) <= len(instance.graph)
"""


def spin(*_):
    while True:
        pass


def test_a_reduction_carries_steps(run):
    def few_edges(self, instance):
        """The target has at most two edges."""
        self.note(edges=(edges := self.construct(instance).graph.number_of_edges()))
        return edges <= 2

    def same_size(self, instance, cover):
        return len(self.forward(instance, cover)) == len(instance.graph) - len(cover)

    true = variant(same_size=step(each="witnesses")(same_size))
    assert verify(true, exhaustive=3) and check(true, EDGE)
    false = variant(few_edges=step(few_edges))
    found = verify(false, random=20, size=8).counterexample
    assert (found.kind, found.step, found.values) == ("step", "few_edges", {"edges": "3"})
    assert "at most two edges" in str(found) and found.size == 3
    assert check(false, found.instance).counterexample.kind == "step"
    assert verify(variant(raises=step(lambda s, x: 1 / x.k > 0))).counterexample.kind == "error"
    never = variant(never=step(lambda self, x: self.assume(False)))
    assert "never checked" in verify(never, exhaustive=2).doubt


def test_a_helper_may_have_any_name_or_is_refused_by_name():
    assert verify(variant(steps=lambda self: 3, note=3, case=len), exhaustive=2, checkpoint=True)
    for name in ("precondition", "claim", "defines", "random", "example"):
        with pytest.raises(InputError, match=f"Variant.{name} (hides|must take)"):
            verify(variant(**{name: lambda self, instance: 3}))


def test_a_lemmas_counterexample_is_saved_and_replayed(run):
    Path("half.py").write_text(HALF)
    [found] = run("lemmas", "half.py", "--json").json["lemmas"]
    program, *arguments = found["counterexample"]["replay"].split()
    [again] = run(*arguments, "--json").json["lemmas"]
    assert (program, again["verdict"], again["cases"]) == ("reductions", "violated", 1)


def test_a_lemma_resumes_and_is_steered(monkeypatch):
    class Covers(Lemma):
        over, exhaustive, random = problems.VertexCover, 3, 64

        @step
        def near(self, instance):
            self.assume(len(instance.graph) == 12)
            self.assume(self.optimum(instance) - instance.k in (0, 1))
            return True

    def outline(outcome):
        return outcome.to_json()["lemmas"][0] | {"seconds": 0}

    monkeypatch.setattr(checkpoint, "_SECONDS_BETWEEN_SAVES", 0)
    steps, later = [], []
    whole = check_lemmas(Covers, size=12, progress=lambda *told: steps.append(told))
    assert whole["covers"].steps[0].checks > 48
    with pytest.raises(KeyboardInterrupt):
        check_lemmas(Covers, size=12, checkpoint=True, progress=interrupted_after(5))
    resumed = check_lemmas(Covers, size=12, resume=True, progress=lambda *told: later.append(told))
    assert (outline(resumed), later) == (outline(whole), steps[5:])


def test_check_ends_on_a_construction_that_does_not():
    found = check(variant(meddle=spin), EDGE, call_limit=0.2).counterexample
    assert (found.kind, "endless loop" in found.message) == ("error", True)
    assert "exit status 3" in str(check(variant(meddle=lambda *_: os._exit(3)), EDGE))
    for size in (200, 3000):
        large = check(variant(meddle=spin), EDGE.replace(graph=nx.path_graph(size)), call_limit=0.2)
        assert (large.verdict, "no result after" in large.reason) == ("undecided", True)


def test_limits_hold_off_the_main_thread():
    class Endless(Problem):
        n: Number

        def witness(self):
            return Subset([])

        verify = spin

    endless = variant(meddle=spin)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(check, endless, EDGE, timeout=0.2).result().verdict == "undecided"
        assert pool.submit(prove, endless, 2, timeout=0.2).result().verdict == "undecided"
        assert pool.submit(solve, Endless(0), timeout=0.1).result().answer == "unknown"
        assert pool.submit(verify, endless, call_limit=0.2).result().verdict == "violated"
        assert pool.submit(check, Complement, EDGE, timeout=600).result()
        assert pool.submit(prove, Complement, 3, timeout=600).result()


def test_memory_is_a_fault_only_on_a_small_instance():
    greedy = on_a_triangle(lambda: bytearray(1 << 30))
    found = verify(greedy, exhaustive=3, memory_limit=300).counterexample
    assert (found.size, "MemoryError" in found.message) == (3, True)
    square = variant(meddle=lambda self, x: bytearray(len(x.graph) ** 4))
    for size in (170, 3000):
        empty = EDGE.replace(graph=nx.empty_graph(size))
        assert check(square, empty, memory_limit=300).verdict == "undecided"
    hungry = variant(meddle=lambda self, x: len(x.graph) > 160 and bytearray(1 << 30))
    sparse = lambda self, size, rng: EDGE.replace(graph=nx.empty_graph(size))  # noqa: E731
    hungry.random = sparse
    assert verify(hungry, random=2, size=200, memory_limit=300).verdict == "undecided"


@pytest.mark.parametrize(("kills", "verdict"), [(3, "holds"), (100, "undecided")])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_from_outside_is_no_finding(kills, verdict, number):
    def be_killed():
        if len(list(Path().glob("killed-*"))) < kills:
            Path(f"killed-{os.getpid()}").touch()
            subprocess.run(["kill", f"-{number}", str(os.getpid())])
            signal.pause()

    assert verify(on_a_triangle(be_killed), exhaustive=3, jobs=1).verdict == verdict


def test_a_table_breaks_no_word():
    name = "-".join(["long"] * 40)
    shown = as_text(rendered([Table(("name", "note"), [(name, "some words " * 9)])]))
    assert name in shown and "words" in shown.split()


@pytest.mark.parametrize("first", ["solvers, instances", "reductions.problems"])
def test_a_users_own_solvers_and_instances(first, run):
    Path("solvers").mkdir()
    Path("solvers/__init__.py").write_text("mine = 1")
    Path("instances.py").write_text("mine = 2")
    check_them = "import solvers, instances\nassert (solvers.mine, instances.mine) == (1, 2)\n"
    Path("good.py").write_text(GOOD + check_them)
    ending = "assert reductions.verify('good.py:CoverToClique', exhaustive=2)"
    script = f"import {first}\nimport reductions\n{check_them}{ending}"
    subprocess.run([sys.executable, "-c", script], check=True)
    command = [
        Path(sys.executable).with_name("reductions"),
        "verify",
        "good.py",
        "--exhaustive",
        "2",
    ]
    subprocess.run(command, check=True)
