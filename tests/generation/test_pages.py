"""Every command that writes or reads instances has a page, and its result a notebook view."""

from pathlib import Path

import networkx as nx
import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from reductions import Reduction, generation, problems, write_instance

THROUGH = "coloring-to-k-clause-cnf"


def solved(path):
    with Solver(bootstrap_with=CNF(from_file=path).clauses) as solver:
        assert solver.solve()
        return solver.get_model()


@pytest.mark.parametrize(
    ("line", "figures", "text"),
    [
        ("generate coloring --size 12 -o made.col", 1, "Family: planted"),
        (f"generate coloring --size 12 --through {THROUGH} -o made.csv", 2, "From: coloring"),
        ("generate 3sat --size 12 --count 3 --jobs 1 -o suite", 1, "3sat-003.cnf"),
        ("generate coloring --families", 0, "mycielski"),
        ("hardness 3sat --size 8 --density 2,9 --samples 2 --jobs 1", 0, "image/svg+xml"),
        ("export coloring five.col -o five.wcnf", 1, "No bound was given"),
        ("decode five.cnf model.txt", 2, "mapped back by"),
        (f"reduce {THROUGH} five.col -k 3 -o five.csv", 2, "Wrote five.csv"),
    ],
)
def test_report_draws_the_instances_and_changes_no_output(run, line, figures, text):
    five = problems.Coloring(nx.cycle_graph(5), 3)
    write_instance(five, "five.col")
    generation.export(five, "five.cnf", through=THROUGH)
    Path("model.txt").write_text(" ".join(map(str, solved("five.cnf"))))
    plain, reported = run(*line.split()), run(*line.split(), "--report", "page.html")
    assert (plain.status, plain.out) == (reported.status, reported.out) and plain.status == 0
    page = Path("page.html").read_text()
    assert "<h1" in page and text in page
    assert page.count("<figure") == page.count("<svg") == figures


def test_results_draw_themselves_in_a_notebook():
    made = generation.generate("coloring", 12)
    exported = generation.export(made.instance, "e.cnf")
    decoded = generation.decode(exported.map_file, solved("e.cnf"))
    suite = generation.generate_suite("3sat", 12, count=2, destination="suite")
    for result in (made, exported, decoded, suite):
        assert "<svg" in result._repr_html_()
    assert "image/svg+xml" in generation.hardness("3sat", 8, 3, samples=1)._repr_html_()


class Crashing(Reduction):
    source = target = problems.VertexCover

    def construct(self, instance):
        return instance

    def forward(self, instance, cover):
        return 1 / 0


def test_a_map_that_raises_is_a_violation_and_writes_nothing(run):
    through = f"{__file__}:Crashing"
    outcome = run("generate", "vertex-cover", "--size", 15, "--through", through, "-o", "out.gr")
    assert outcome.status == 1 and not Path("out.gr").exists()
    assert outcome.err.startswith("violated: the forward map") and "1 / 0" in outcome.err
