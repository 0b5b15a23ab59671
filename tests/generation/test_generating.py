import csv
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from pysat.formula import CNF

from reductions import InputError, Reduction, problems, read_instance, solve
from reductions.catalog.registry import PAPER_REDUCTIONS
from reductions.cli import run
from reductions.generation import BrokenReduction, Undecided, generate, generate_suite
from tests.generation import oracles


def command(line):
    return run(line.split())


def loaded(path):
    with open(path) as file:
        return json.load(file)


def numbers_in(path):
    """The lines of a DIMACS or PACE file that are not comments or the header."""
    with open(path) as file:
        rows = [line.removeprefix("e ").split() for line in file if line[0] not in "cp"]
    return [list(map(int, row)) for row in rows]


def test_formula_and_its_witness_load_elsewhere():
    assert command("generate 3sat --size 40 --answer yes --seed 7 -o f.cnf") == 0
    record, formula = loaded("f.cnf.answer.json"), CNF(from_file="f.cnf")
    true = {v if value else -v for v, value in record["witness"]["map"]}
    assert formula.nv == 40 and all(true & set(clause) for clause in formula.clauses)
    assert not formula.comments
    assert (record["format"], record["version"]) == ("reductions-answer", 1)
    assert (record["family"], record["seed"]) == ("two-in-four", 7)
    assert record["parameters"]["size"] == 40
    with open("f.cnf", "rb") as file:
        assert record["sha256"] == hashlib.sha256(file.read()).hexdigest()


@pytest.mark.parametrize("name", ["g.col", "g.gr", "g.g6", "g.edges", "g.json"])
def test_witness_uses_the_names_of_the_file(name):
    for problem in ("vertex-cover", "coloring"):
        made = generate(problem, 30)
        witness = made.write(name)["witness"]
        if name == "g.json":
            assert "witness" not in loaded(name)
            edges = loaded(name)["fields"]["graph"]["edges"]
        else:
            reader = {
                "g.g6": nx.read_graph6,
                "g.edges": lambda x: nx.read_edgelist(x, nodetype=int),
            }
            edges = reader[name](name).edges if name in reader else numbers_in(name)
        assert len(edges) == made.instance.graph.number_of_edges()
        if problem == "coloring":
            colour = dict(witness["map"])
            assert all(colour[u] != colour[v] for u, v in edges)
        else:
            assert len(witness) == 24 and all(u in witness or v in witness for u, v in edges)


def test_set_system_and_its_split():
    part = set(generate("set-splitting", 32).write("s.hgr")["witness"])
    sets = list(map(set, numbers_in("s.hgr")))
    assert len(sets) == 96 and all(members & part and members - part for members in sets)


def test_sample_is_a_table_that_the_stored_hypothesis_fits():
    assert command("generate coloring --size 24 --through coloring-to-k-clause-cnf -o s.csv") == 0
    clauses = loaded("s.csv.answer.json")["witness"]
    with open("s.csv") as file:
        rows = [list(map(int, row)) for row in list(csv.reader(file))[1:]]
    labels = [row[-1] for row in rows]
    assert len(clauses) <= 3 and sorted(labels) not in (labels, labels[::-1])
    for *point, label in rows:
        assert all(any(point[abs(x) - 1] == (x > 0) for x in c) for c in clauses) == label


@pytest.mark.parametrize("reduction", PAPER_REDUCTIONS)
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_through_keeps_the_answer(reduction, answer):
    problem = reduction.partition("-to-")[0]
    made = generate(problem, 18, answer=answer, through=reduction)
    assert made.answer == answer == solve(made.instance, jobs=1).answer
    assert made.source.instance == generate(problem, 18, answer=answer).instance
    assert made.witness is None if answer == "no" else made.instance.is_witness(made.witness)


class Complement(Reduction):
    source, target = problems.VertexCover, problems.IndependentSet
    slack = 0

    def construct(self, instance):
        return self.target(instance.graph, len(instance.graph) - instance.k - self.slack)


class Loose(Complement):
    slack = 1


class WrongMap(Complement):
    def forward(self, instance, cover):
        return cover


def test_a_users_reduction_is_not_taken_on_trust():
    made = generate("vertex-cover", 15, through=Complement)
    assert made.evidence.startswith("solved") and made.instance.is_witness(made.witness)
    with pytest.raises(BrokenReduction, match="no-instance into a yes-instance"):
        generate("vertex-cover", 15, answer="no", through=Loose)
    with pytest.raises(BrokenReduction, match="forward map"):
        generate("vertex-cover", 15, through=WrongMap)
    with pytest.raises(BrokenReduction):
        generate_suite("vertex-cover", 15, count=2, destination="s", through=WrongMap, jobs=2)
    with pytest.raises(InputError, match="starts at vertex-cover"):
        generate("3sat", 15, through=Complement)


def test_networkx_generators_are_solved():
    for answer, k in (("yes", 6), ("no", 5)):
        made = generate("vertex-cover", family="networkx:petersen_graph", answer=answer)
        assert made.instance.k == k and nx.is_isomorphic(made.instance.graph, nx.petersen_graph())
    made = generate("coloring", 14, k=3, family="networkx:random_regular_graph(d=5)", answer="no")
    assert {degree for _, degree in made.instance.graph.degree} == {5}
    assert oracles.by_other_solvers(made.instance) == "no"
    assert generate("coloring", 7, family=nx.cycle_graph).instance.k == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path_graph(open('made', 'w'))", "plain values"),
        ("path_graph(3).nodes", "plain values"),
        ("write_gml", "no graph generator"),
        ("graph_atlas_g", "not a graph"),
        ("gnp_random_graph", "give arguments as in"),
        ("petersen_graph", "10 vertices, not 5"),
        ("hypercube_graph", "not its number of vertices"),
        ("path_graph", "gave no no-instance"),
    ],
)
def test_bad_generators(text, message):
    with pytest.raises(InputError, match=message):
        generate("coloring", 5, k=3, answer="no", family=f"networkx:{text}")
    assert not os.listdir()


def test_no_answer_is_guessed_when_time_runs_out(capsys):
    with pytest.raises(Undecided):
        generate("3sat", 400, family="random", timeout=0)
    assert command("generate 3sat --size 400 --family random --timeout 0 -o f.cnf") == 3
    assert "time ran out" in capsys.readouterr().err and not os.listdir()


def test_same_seed_gives_same_bytes_in_another_process():
    line = "generate set-splitting --size 40 --seed 3 --effort 0.05 --through "
    line += "set-splitting-to-2-term-dnf -o"
    os.mkdir("other")
    assert command(f"{line} s.csv") == 0
    words = [sys.executable, "-m", "reductions", *line.split(), "other/s.csv"]
    subprocess.run(words, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "5"})
    for name in ("s.csv", "s.csv.answer.json"):
        with open(name, "rb") as ours, open(f"other/{name}", "rb") as theirs:
            assert ours.read() == theirs.read()
    assert len({generate("3sat", 20, seed=seed).instance for seed in (-1, 0, 1)}) == 3


def test_suite_does_not_depend_on_jobs_and_each_seed_makes_its_instance():
    assert command("generate coloring --size 20 --answer no --count 3 --jobs 2 -o a") == 0
    suite = generate_suite("coloring", 20, answer="no", count=3, destination="b", jobs=1)
    assert loaded("a/manifest.json") == loaded(suite.manifest)
    assert len({entry["sha256"] for entry in suite.record["instances"]}) == 3
    for entry, file in zip(suite.record["instances"], suite.files, strict=True):
        again = generate("coloring", seed=entry["seed"], **suite.record["request"])
        assert again.write("again.col")["sha256"] == entry["sha256"]
        assert oracles.size(read_instance(problems.Coloring, file, k=3).instance) == 20
    named = generate_suite("3sat", 9, count=2, destination="c/x.cnf.gz")
    assert [file.name for file in named.files] == ["x-001.cnf.gz", "x-002.cnf.gz"]


def test_an_interrupted_write_leaves_the_old_instance_with_its_answer(monkeypatch):
    generate("3sat", 20, answer="yes").write("f.cnf")
    before = {name: Path(name).read_text() for name in os.listdir()}

    def interrupt(path):
        raise KeyboardInterrupt

    monkeypatch.setattr("reductions.hard_instances.answer_file.file_digest", interrupt)
    assert command("generate 3sat --size 20 --answer no -o f.cnf") == 130
    assert {name: Path(name).read_text() for name in os.listdir()} == before


def test_search_finds_a_harder_instance_of_the_same_size_and_answer():
    found = first = 0
    for seed in range(3):
        made = generate("3sat", 100, family="planted", effort=1, seed=seed)
        assert made.instance.variables == 100 and oracles.holds(made.instance, made.witness)
        found += made.search.hardness.conflicts
        first += made.search.first_hardness.conflicts
    assert found > 1.5 * first


@pytest.mark.parametrize("problem", ["coloring", "set-splitting", "vertex-cover"])
def test_search_keeps_a_no(problem):
    made = generate(problem, 20, answer="no", effort=0.2)
    assert made.search.candidates > 1 and oracles.by_other_solvers(made.instance) == "no"


def test_search_admits_when_it_cannot_tell():
    search = generate("3sat", 300, effort=0.3).search
    assert search.outlasted and search.hardness.at_least and "≥" in str(search)


def test_standard_output_holds_only_the_instance(capsys):
    assert command("generate 3sat --size 12 --sidecar a.json") == 0
    out, err = capsys.readouterr()
    assert CNF(from_string=out).nv == 12 and "yes" in err and loaded("a.json")["answer"] == "yes"
    assert command("generate coloring --families") == 0
    assert "mycielski" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        "coloring --size 3 --answer no -o g.col",
        "coloring --size 9 -o missing/g.col",
        "3sat --size 9 -o f.g6",
        "3sat --size 9 -o f.wcnf",
        "3sat --size 9 --json",
        "3sat --size 9 --count 0 -o s",
        "3sat --size 9 --count 2",
    ],
)
def test_bad_commands_write_nothing(line, capsys):
    assert command(f"generate {line}") == 2
    assert capsys.readouterr().err.startswith("error: ") and not os.listdir()
