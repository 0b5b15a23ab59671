import json
from itertools import product
from pathlib import Path

import pytest

from reductions.learning import load_model

ROWS = [(*row, int(row[0] and not row[2])) for row in product((0, 1), repeat=3)]
CLAUSES = "literal1,literal2,literal3,label\n1,2,3,1\n-1,-1,2,0\n-1,2,2,0\n-2,3,3,1\n"


def write(name, header, rows):
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


@pytest.fixture(autouse=True)
def _training_file(_private_folders):
    write("train.csv", "wings,[bold]fur,scales,label", ROWS)


@pytest.mark.parametrize(
    ("name", "errors"),
    [("monomial", 0), ("threshold", 0), ("2-term-dnf", 0), ("2-clause-cnf", 0), ("2-cnf", 0),
     ("2-dnf", 0), ("clause", 2)],
)  # fmt: skip
def test_a_saved_hypothesis_applies_to_a_file_with_its_columns_in_another_order(run, name, errors):
    learned = run("learn", name, "train.csv", "-o", "model.json", "--json")
    assert (learned.status, learned.json["optimum"]) == (0, errors)
    assert str(load_model("model.json")) == learned.json["formula"]
    write("test.csv", "label,scales,[bold]fur,wings", [row[::-1] for row in ROWS])
    applied = run("predict", "model.json", "test.csv", "--json").json
    assert applied["errors"] == errors
    assert sum(x != row[-1] for x, row in zip(applied["predictions"], ROWS, strict=True)) == errors


@pytest.mark.parametrize("method", ["exact", "polynomial"])
def test_tables_of_clauses(run, method):
    Path("clauses.csv").write_text(CLAUSES)
    run("learn", "clause-assignment", "clauses.csv", "--method", method, "-o", "model.json")
    assert run("predict", "model.json", "clauses.csv", "--json").json["predictions"] == [1, 0, 0, 1]


def test_column_names_are_printed_as_they_are(run):
    write("train.csv", "[bold]a,b,=1+1,label", ROWS)
    assert "Hypothesis: [bold]a ∧ ¬=1+1" in run("learn", "monomial", "train.csv").out


def test_rows_without_labels_are_predicted(run):
    run("learn", "monomial", "train.csv", "-o", "model.json")
    write("new.csv", "wings,[bold]fur,scales", [(1, 0, 0), (1, 1, 1)])
    assert run("predict", "model.json", "new.csv").out == "prediction\n1\n0\n"
    assert "0 errors on 8 rows" in run("predict", "model.json", "train.csv", "-o", "out.csv").out
    assert Path("out.csv").read_text().split()[1:] == [str(row[-1]) for row in ROWS]


def test_a_time_out_gives_the_best_so_far_and_status_3(run):
    write("parity.csv", "a,b,c,label", [(*row[:3], sum(row[:3]) % 2) for row in ROWS])
    outcome = run("learn", "2-term-dnf", "parity.csv", "--timeout", 0, "--json")
    assert (outcome.status, outcome.json["optimum"]) == (3, None)
    assert outcome.json["lower_bound"] <= 2 <= outcome.json["errors"]


def test_jobs_do_not_change_the_hypothesis(run):
    found = [run("learn", "2-term-dnf", "train.csv", "--jobs", n, "--json").json for n in (1, 2)]
    assert found[0]["formula"] == found[1]["formula"] == "(wings ∧ ¬scales)"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_failed_save_loses_nothing(run):
    outcome = run("learn", "monomial", "train.csv", "-o", "/dev/full")
    assert outcome.status == 2 and "wings ∧ ¬scales" in outcome.out
    before = Path("train.csv").read_text()
    assert run("learn", "monomial", "train.csv", "-o", "./train.csv").status == 2
    assert Path("train.csv").read_text() == before


@pytest.mark.parametrize(
    "change",
    [{"format": "other"}, {"version": 3}, {"labels": ["a", "A"]}, {"labels": "ab"},
    {"class": "tree"}, {"hypothesis": [9]},
     {"hypothesis": None}, {"hypothesis": [1.5]}, {"variables": -1, "names": None},
     {"variables": "3"}, {"names": ["a"]}, {"class": "threshold"},
     {"class": "1-term-dnf", "hypothesis": [[1], [2]]},
     {"class": "1-cnf", "hypothesis": [[1, 2]]}],
)  # fmt: skip
def test_a_damaged_model_is_refused(run, change):
    document = run("learn", "monomial", "train.csv", "--json").json["model"]
    Path("model.json").write_text(json.dumps(document | change))
    outcome = run("predict", "model.json", "train.csv")
    assert outcome.status == 2 and outcome.err.startswith("error: model.json")


def test_capacity_commands(run):
    assert run("vcdim", "k-dnf", "-k", 2, "--size", 3, "--json").json["dimension"] == 6
    assert "VC dimension 3" in run("vcdim", "threshold", "--size", 2).out
    assert run("vcdim", "threshold", "--size", 3, "--count").out.startswith("104 functions")
    growth = run("vcdim", "threshold", "--size", 2, "--growth", "--json").json
    assert [value["labellings"] for value in growth["values"]] == [1, 2, 4, 8, 14]
    assert "Cover's bound" in run("vcdim", "threshold", "--size", 2, "--up-to", 3).out
    assert run("vcdim", "2-term-dnf", "--size", 4, "--timeout", 0).status == 3
    asked = "bounds", "monomial", "--size", 100, "--epsilon", 0.1, "--delta"
    assert "1,129" in run(*asked, 0.05).out
    assert run(*asked, 0.05, "--json").json["best"]["realizable"] == {"lower": 15, "upper": 1129}
    assert run(*asked, 0.5, "--theorem", "5.3").status == run(*asked, 1).status == 2


@pytest.mark.parametrize("name", ["2-term-dnf", "3-clause-cnf", "clause-assignment"])
def test_both_learners_fit_the_separation_samples(run, name):
    result = run("separation", name, "--size", 20, "--size", 30, "--limit", 600, "--json").json
    assert [(x["size"], x["improper_errors"]) for x in result["timings"]] == [(20, 0), (30, 0)]
    assert all(x["proper_seconds"] is not None for x in result["timings"])


def test_the_separation_stops_growing_past_the_limit_and_draws_its_plot(run):
    outcome = run("separation", "--limit", 1e-9, "--plot", "plot.svg")
    assert outcome.status == 0 and outcome.out.count("over 1e-09") == 2
    picture = Path("plot.svg").read_text()
    assert "improper: 2-cnf" in picture and "stopped at" in picture
    assert run("separation", "--plot", "plot.txt").status == run("separation", "clause").status == 2
    assert run("separation", "--timeout", 0).status == 3


def test_check_via_a_learner(run):
    Path("c5.col").write_text("p edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n")
    Path("broken.py").write_text("def learner(training):\n    return 1 / 0\n")
    asked = "check", "coloring-to-k-clause-cnf", "c5.col", "-k"
    for k, answer in ((3, "yes"), (2, "no")):
        outcome = run(*asked, k, "--via-learner", "--json")
        assert (outcome.status, outcome.json["source"]["answer"]) == (0, answer)
    outcome = run(*asked, 3, "--learner", "broken.py")
    assert outcome.status == 2 and "ZeroDivisionError" in outcome.err
