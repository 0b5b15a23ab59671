"""A time limit stops code that never returns, on a thread that no signal can reach."""

import os
from concurrent.futures import Future
from pathlib import Path
from threading import Thread

import networkx as nx
import pytest

from reductions import Reduction, audit, certify, check, path, problems
from reductions.learning import learn
from reductions.solvers.budget import OutOfBudget


class Stalling(Reduction):
    """A graph has a cover if it has one."""

    source = target = problems.VertexCover

    def construct(self, instance):
        while Path("stall").exists():
            pass
        return instance


class Unreached(problems.Clique):
    """No built-in chain ends here."""


class StallingStep(Stalling):
    """Only its precondition makes a path try it."""

    target = Unreached

    def accepts(self, instance):
        """Any graph."""
        return True


def off_the_main_thread(function, *arguments, **options):
    future = Future()

    def work():
        try:
            future.set_result(function(*arguments, **options))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    return future.result(timeout=120)


@pytest.fixture
def checked():
    return check(Stalling, problems.VertexCover(nx.cycle_graph(5), 2))


def test_certify_and_audit_give_their_results(checked):
    assert off_the_main_thread(certify, checked, "out", timeout=100).certified
    found = off_the_main_thread(audit, "out", reduction=Stalling, timeout=100)
    assert found.accepted and type(found.round_trips[0].reduction) is Stalling
    Path("out/source.lrat").write_text("")
    assert off_the_main_thread(audit, "out", reduction=Stalling, timeout=100).verdict == "rejected"


def test_certify_stops(checked):
    Path("stall").touch()
    assert off_the_main_thread(certify, checked, "out", timeout=0.5).verdict == "undecided"
    assert [name for name in os.listdir() if "out" in name] == []


@pytest.mark.parametrize("upgrade", [None, "new"])
def test_audit_stops(checked, upgrade):
    certify(checked, "out")
    Path("stall").touch()
    found = off_the_main_thread(audit, "out", reduction=Stalling, upgrade=upgrade, timeout=0.5)
    assert found.verdict == "undecided"


def test_path_stops():
    Path("stall").touch()
    with pytest.raises(OutOfBudget):
        off_the_main_thread(path, Unreached, using=[StallingStep], timeout=0.5)


def test_learn_stops_reading():
    os.mkfifo("endless.csv")
    with pytest.raises(OutOfBudget):
        off_the_main_thread(learn, "monomial", "endless.csv", timeout=0.5)


def test_learn_keeps_the_labels_that_a_worker_read():
    Path("pets.csv").write_text("fur,label\n1,cat\n0,bird\n")
    found = off_the_main_thread(learn, "monomial", "pets.csv", positive="cat", timeout=100)
    assert (found.model.labels, str(found.model)) == (("bird", "cat"), "fur")
