"""Users' files in packages, and what happens when the modules that they import are edited."""

import importlib
import json
import os
import py_compile
import sys
from pathlib import Path

import networkx as nx
import pytest

from reductions import check, find_problem, problems, prove, verify
from reductions.lemmas import check_lemmas
from reductions.search import checkpoint
from tests.core.subjects import interrupted_after

MINE = """
from reductions import Reduction, problems
from reductions.lemmas import Lemma, step
from reductions.logic import has, not_, select
{top}

def offset():
    {inside}
    return OFFSET

class Mine(Reduction):
    source, target = problems.VertexCover, problems.IndependentSet

    def construct(self, x):
        return self.target(x.graph, len(x.graph) - x.k + offset())

    def forward(self, x, chosen):
        return select(x.graph, lambda v: not_(has(chosen, v)))

    backward = forward

class NoOffset(Lemma):
    over, random, exhaustive = problems.VertexCover, 0, 1

    @step
    def is_zero(self, x):
        return offset() == 0
"""
COMPUTED = "import importlib; OFFSET = importlib.import_module('lea' + 'f').OFFSET"
LAYOUTS = {  # The user's file, its imports at the top and in a function, the edited file, others.
    "direct": ("mine.py", "from leaf import OFFSET", "", "leaf.py", {}),
    "transitive": ("mine.py", "from mid import *", "", "leaf.py", {"mid.py": "from leaf import *"}),
    "sub-package": (
        "mine.py",
        "from parts import leaf; OFFSET = leaf.OFFSET",
        "",
        "parts/leaf.py",
        {"parts/__init__.py": ""},
    ),
    "namespace": ("mine.py", "from parts.leaf import OFFSET", "", "parts/leaf.py", {}),
    "in a function": ("mine.py", "", "from leaf import OFFSET", "leaf.py", {}),
    "computed name": ("mine.py", "", COMPUTED, "leaf.py", {}),
    "named like ours": ("mine.py", "from solvers import OFFSET", "", "solvers.py", {}),
    "relative": (
        "pack/inner/mine.py",
        "from ..leaf import OFFSET",
        "",
        "pack/leaf.py",
        {"pack/__init__.py": "", "pack/inner/__init__.py": ""},
    ),
    "relative, in a package named like ours": (
        "solvers/mine.py",
        "from . import OFFSET",
        "",
        "solvers/__init__.py",
        {},
    ),
    "plain folder": ("v1.0/mine.py", "", "from .leaf import OFFSET", "v1.0/leaf.py", {}),
}
EDGE = problems.VertexCover(nx.path_graph(2), 1)
COMMANDS = {
    "verify": lambda file: verify(file, exhaustive=2, jobs=1),
    "check": lambda file: check(file, EDGE),
    "prove": lambda file: prove(file, 2, jobs=1),
    "lemmas": lambda file: check_lemmas(file, jobs=1),
}


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def laid_out(layout):
    """The user's file, and an edit that a .pyc file's size and time do not show."""
    file, top, inside, leaf, others = LAYOUTS[layout]
    write({file: MINE.format(top=top, inside=inside), leaf: "OFFSET = 0"} | others)
    py_compile.compile(leaf)

    def edit():
        before = os.stat(leaf)
        Path(leaf).write_text("OFFSET = 1")
        os.utime(leaf, ns=(before.st_atime_ns, before.st_mtime_ns))

    return file, edit


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_second_run_sees_an_edit(command, layout):
    file, edit = laid_out(layout)
    assert COMMANDS[command](file).verdict == "holds"
    edit()
    assert COMMANDS[command](file).verdict == "violated"


def interrupt(file):
    with pytest.raises(KeyboardInterrupt):
        verify(file, exhaustive=3, jobs=1, checkpoint=True, progress=interrupted_after(2))


def resumed(file):
    """The result, and how many batches it took."""
    steps = []
    return verify(
        file, exhaustive=3, jobs=1, resume=True, progress=lambda *told: steps.append(told)
    ), len(steps)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_progress_is_kept_only_while_the_code_is_the_same(layout):
    file, edit = laid_out(layout)
    _, whole = resumed(file)
    interrupt(file)
    assert resumed(file)[1] == whole - 2
    verify(file, exhaustive=3, jobs=1, checkpoint=True, keep_checkpoint=True)
    edit()
    assert resumed(file)[0].verdict == "violated"


@pytest.mark.parametrize(("name", "value"), [("VERSION", 1), ("_our_code", lambda: "other")])
def test_progress_of_another_search_is_passed_over(monkeypatch, name, value):
    file, _ = laid_out("direct")
    _, whole = resumed(file)
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, name, value)
        interrupt(file)
    [saved] = Path(".state").rglob("*.json")
    assert json.loads(saved.read_text())["stages"]
    assert resumed(file)[1] == whole


def test_packages_of_one_name_do_not_mix():
    for folder, offset in (("first", 0), ("second", 1)):
        mine = MINE.format(top="", inside="from .leaf import OFFSET")
        files = {"__init__.py": "", "mine.py": mine, "leaf.py": f"OFFSET = {offset}"}
        write({f"{folder}/pack/{name}": text for name, text in files.items()})
    verdicts = [check(f"{x}/pack/mine.py", EDGE).verdict for x in ("first", "second", "first")]
    assert verdicts == ["holds", "violated", "holds"]


def test_what_was_not_edited_keeps_its_classes(monkeypatch, tmp_path):
    own = "from reductions import problems\nclass Own(problems.Clique): pass"
    write({"kept/__init__.py": "", "kept/own.py": own, "kept/leaf.py": "OFFSET = 0"})
    write(
        {"kept/mine.py": "from .own import Own\nfrom .leaf import *\nclass Mine(Own): x = OFFSET"}
    )
    monkeypatch.syspath_prepend(tmp_path)
    imported = importlib.import_module("kept.own").Own
    assert find_problem("kept/mine.py") is find_problem("kept/mine.py")
    write({"kept/leaf.py": "OFFSET = 1"})
    assert (find_problem("kept/mine.py").x, find_problem("kept/mine.py").__base__) == (1, imported)
    write({"kept/leaf.py": "OFFSET = 22"})
    importlib.reload(sys.modules["kept.leaf"])
    assert find_problem("kept/mine.py").x == 22
