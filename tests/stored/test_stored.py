"""What an earlier release stored must still open. Never regenerate these files: add a version."""

import json
import re
import shlex
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from reductions import Sample, audit, decode, problems, read_instance

STORED = Path(__file__).parent / "version-1"
EXAMPLES = Path(__file__).parents[2] / "examples"


AS_THEY_STAND = ["colouring", "cover", "domination", "sums", "wide"]
OUTDATED = ["zero", "fit", "oversized", "proof"]


@pytest.mark.parametrize("bundle", AS_THEY_STAND)
def test_bundles(run, bundle):
    assert run("audit", STORED / bundle).status == 0


@pytest.mark.parametrize("bundle", ["colouring", "zero", "proof"])
def test_bundles_of_version_2(run, bundle):
    assert run("audit", STORED.with_name("version-2") / bundle).status == 0


def test_a_bundle_of_version_3_with_a_count(run):
    outcome = run("audit", STORED.with_name("version-3") / "counted")
    assert outcome.status == 0 and "counted constraints" in outcome.out


@pytest.mark.parametrize("version", ["version-1", "version-3"])
def test_a_wide_sample_as_digits_and_by_its_ones(version):
    folder, full = STORED.with_name(version) / "wide", 2**300 - 1
    examples = [
        (1, False),
        (2**299, False),
        (2**299 + 1, True),
        (full - 2, True),
        (full // 3, True),
    ]
    loaded = read_instance(problems.KClauseCnf, folder / "instance.json")
    assert loaded.instance == problems.KClauseCnf(Sample(300, examples), 2)
    assert loaded.instance.is_witness(loaded.witness)
    assert [optimum.value for optimum in audit(folder).optima] == [2]


@pytest.mark.parametrize("bundle", OUTDATED)
def test_an_outdated_bundle_gives_the_command_that_upgrades_it(run, bundle):
    outcome = run("audit", STORED / bundle)
    assert outcome.status == 1
    command = re.search("reductions (audit .* --upgrade NEW)", outcome.out)[1]
    assert run(*shlex.split(command)).status == run("audit", "NEW").status == 0


@pytest.mark.parametrize("bundle", AS_THEY_STAND + OUTDATED)
def test_an_upgrade_keeps_every_claim(bundle):
    files = {path: path.read_bytes() for path in (STORED / bundle).iterdir()}
    assert audit(STORED / bundle, upgrade="new").accepted
    assert {path: path.read_bytes() for path in (STORED / bundle).iterdir()} == files
    old, new = (
        json.loads(Path(x, "certificate.json").read_text()) for x in (STORED / bundle, "new")
    )
    assert (old["version"], new["version"]) == (1, 2)
    assert old["answers"].items() <= new["answers"].items()
    for claims, key in (("optima", "value"), ("round_trips", "verdict"), ("proofs", "size")):
        assert [x[key] for x in old[claims]] == [x[key] for x in new[claims]]


def test_a_counterexample(run):
    name = f"{EXAMPLES}/tidy_backward_map.py:Faulty"
    outcome = run(
        "verify", name, "--from", STORED / "counterexample.json", "--witnesses", 1, "--json"
    )
    assert outcome.json["results"][0]["counterexample"]["kind"] == "backward"


def test_a_hypothesis(run):
    assert (
        "0 errors on 3 rows" in run("predict", STORED / "hypothesis.json", STORED / "table.csv").out
    )


def test_a_hypothesis_that_was_fitted_to_words(run):
    outcome = run("predict", STORED / "words-hypothesis.json", STORED / "words.csv")
    assert "0 errors on 3 rows" in outcome.out and "'denied' counts as 1" in outcome.out


def test_maps_of_programs_that_are_now_written_otherwise_or_refused():
    largest = decode(STORED / "maximum.mps.map.json", [1, 3])
    assert (largest.witness, largest.instance.k) == ({0, 2}, 2)
    assert decode(STORED / "large.mps.map.json", [2, 3]).witness == {1, 2}


def test_a_variable_map():
    with Solver(bootstrap_with=CNF(from_file=STORED / "encoding.cnf").clauses) as solver:
        assert solver.solve()
        colour = decode(STORED / "encoding.cnf.map.json", solver.get_model()).witness
    assert len({colour["a"], colour["b"], colour["c"]}) == 3
    assert colour["c"] != colour["d"]


THEOREMS, SUBJECTS = STORED.with_name("version-2"), STORED.with_name("theorem_subjects.py")


@pytest.mark.parametrize(
    ("bundle", "reduction"), [("theorem", f"{SUBJECTS}:Right"), ("theorem-built-in", None)]
)
def test_a_true_theorem_is_accepted_as_it_stands_or_through_an_upgrade(bundle, reduction):
    first = audit(THEOREMS / bundle, reduction=reduction)
    assert first.accepted or "--upgrade NEW" in first.reason
    assert audit(THEOREMS / bundle, reduction=reduction, upgrade="new").accepted
    assert audit("new", reduction=reduction).accepted
    assert json.loads(Path("new/certificate.json").read_text())["version"] == 4


@pytest.mark.parametrize(
    ("bundle", "kind", "why"),
    [
        ("theorem-false-nearby", "WrongOnASmallGraph", "a real run refutes it"),
        ("theorem-false-far-away", "WrongOnAHugeGraph", "min or max may be given nothing"),
    ],
)
def test_a_false_theorem_that_was_certified_is_rejected(bundle, kind, why):
    for upgrade in (None, "new"):
        result = audit(THEOREMS / bundle, reduction=f"{SUBJECTS}:{kind}", upgrade=upgrade)
        assert result.verdict == "rejected"
        assert upgrade or why in result.reason
    assert not Path("new").exists()
