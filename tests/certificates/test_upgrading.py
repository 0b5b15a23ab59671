import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reductions import InputError, audit
from reductions.certificates import writer as writing

ROOT = Path(__file__).parents[2]


def old(name):
    return shutil.copytree(ROOT / "tests" / "stored" / "version-1" / name, Path("old"))


def edit(file, change):
    data = json.loads(file.read_text())
    change(data)
    file.write_text(json.dumps(data))


@pytest.mark.parametrize(("name", "formula"), [("sums", "instance"), ("proof", "backward-1")])
def test_a_formula_of_another_encoding_is_proved_afresh(name, formula):
    (old(name) / f"{formula}.cnf").write_text("p cnf 1 2\n1 0\n-1 0\n")
    assert "audit old --upgrade NEW" in audit("old").reason
    assert audit("old", upgrade="new").accepted and audit("new").accepted
    Path(f"new/{formula}.cnf").write_text("p cnf 1 2\n1 0\n-1 0\n")
    assert "--upgrade" not in audit("new").reason


def test_an_optimum_of_zero_gains_its_no():
    [optimum] = audit(old("zero"), upgrade="new").optima
    assert (optimum.value, optimum.past.instance.k, optimum.past.answer) == (0, -1, "no")


def test_a_changed_construction_is_noted():
    result = audit(old("oversized"), upgrade="new")
    assert result.round_trips[0].target.instance.k == 3 - 5
    assert "has a new target" in str(result)


def loosen(folder):
    edit(folder / "instance.json", lambda x: x["fields"].update(k=1))
    edit(folder / "certificate.json", lambda x: x["optima"][0].update(value=1))


def change(file, how):
    return lambda folder: edit(folder / file, how)


@pytest.mark.parametrize(
    ("name", "falsify", "complaint"),
    [
        ("zero", loosen, "not at its optimum"),
        ("sums", change("instance.json", lambda x: x["fields"].update(total=0)), "answer is yes"),
        ("domination", change("instance.json", lambda x: x["fields"].update(k=0)), "not a yes"),
        ("cover", change("source.json", lambda x: x["fields"].update(k=-1)), "not a yes"),
        (
            "cover",
            change("certificate.json", lambda x: x["round_trips"][0].update(verdict="violated")),
            "the verdict is holds",
        ),
        ("zero", change("certificate.json", lambda x: x.pop("answers")), "malformed"),
    ],
)
def test_a_false_claim_is_rejected_and_nothing_is_written(run, name, falsify, complaint):
    falsify(old(name))
    outcome = run("audit", "old", "--upgrade", "new")
    assert (outcome.status, complaint in outcome.out) == (1, True)
    assert [path.name for path in Path().iterdir()] == ["old"]


@pytest.mark.parametrize("new", ["old", "old/inner"])
def test_the_old_folder_is_never_written_to(run, new):
    files = set(old("zero").iterdir())
    assert run("audit", "old", "--upgrade", new).status == 2
    assert set(Path("old").iterdir()) == files


def test_lack_of_time_or_room_rejects_nothing(monkeypatch):
    assert audit(old("proof"), upgrade="new", timeout=0).verdict == "undecided"

    def full(path):
        raise InputError("no space left")

    monkeypatch.setattr(writing, "atomic_output", full)
    with pytest.raises(InputError, match="no space"):
        audit("old", upgrade="new")
    assert not Path("new").exists()


def test_the_public_audit_loads_no_solver():
    code = (
        "import sys, reductions; assert reductions.audit(sys.argv[1]);"
        "assert not {'pysat', 'ortools', 'reductions.solvers.engines'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code, old("cover").absolute()], cwd=ROOT, check=True)
