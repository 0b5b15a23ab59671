"""The pages of the commands about learning and about the catalogue."""

from pathlib import Path

import pytest

from reductions import audit, catalogue, certify, describe, learning, path, problems, solve

TABLE = "<b>fur,wings,label\n1,0,1\n1,1,1\n0,1,0\n0,0,0\n"


@pytest.mark.parametrize(
    ("command", "status", "parts"),
    [
        ("learn monomial pets.csv", 0, ["&lt;b&gt;fur", "0 errors on 4 examples"]),
        ("predict fur.json pets.csv", 0, ["&lt;b&gt;fur", "<table", "predicted 1"]),
        ("separation --size 8 --size 12 --repeats 1", 0, ["<img", "<table"]),
        ("vcdim threshold --size 4", 0, ["VC dimension 5", "11111"]),
        ("vcdim threshold --size 3 --growth", 0, ["104 functions", "<img", "<table"]),
        ("vcdim threshold --size 3 --count", 0, ["104 functions"]),
        ("bounds monomial --size 100 --epsilon 0.1 --delta 0.05", 0, ["<table", "1,129"]),
        ("path threshold-fit", 0, ["<h2>What follows", "<img"]),
        ("path max-cut sat", 3, ["no known chain"]),
        ("audit bundle", 0, ["passes the verifier", "<figure"]),
        ("list", 0, ["<table", "sat-to-3sat"]),
        ("show 3sat-to-coloring", 0, ["<h2>Construction", "<svg"]),
    ],
)
def test_each_command_writes_a_page(run, command, status, parts):
    Path("pets.csv").write_text(TABLE)
    learning.learn("monomial", "pets.csv").model.save("fur.json")
    certify(solve(problems.Sat(1, [(1,)])), "bundle")
    assert run(*command.split(), "--report", "page.html").status == status
    page = Path("page.html").read_text()
    assert [part for part in ["<h1", *parts] if part not in page] == []
    assert "<b>" not in page


def test_a_page_never_replaces_the_input(run):
    Path("pets.csv").write_text(TABLE)
    assert run("learn", "monomial", "pets.csv", "--report", "pets.csv").status == 2
    assert Path("pets.csv").read_text() == TABLE


def test_results_show_in_a_notebook():
    saved = certify(solve(problems.Sat(1, [(1,)])), "bundle")
    results = [saved, audit("bundle"), catalogue(), describe("sat-to-3sat"), path("3sat")]
    for result in [*results, learning.vcdim("monomial", 2)]:
        assert "<h1" in result._repr_html_()


def test_a_page_does_not_lead_with_an_answer_that_was_not_certified():
    unproved = certify(solve(problems.Sat(1, [(1,), (-1,)])), "bundle", timeout=0)
    assert (unproved.exit_status, bool(unproved)) == (3, False)
    assert '<header class="undecided"' in unproved._repr_html_()
