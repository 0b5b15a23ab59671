"""A round trip is two opinions: no tuned method can make both sides wrong unnoticed."""

from importlib import import_module
from pkgutil import iter_modules

import networkx as nx
import pytest

from reductions import (
    InputError,
    Problem,
    Reduction,
    SolverFault,
    check,
    problems,
    prove,
    solve,
    verify,
)
from reductions.catalog.registry import PAPER_REDUCTIONS, all_problems
from reductions.fields import Clauses, Variables
from reductions.instances.problem import size_of
from reductions.shapes import Assignment
from reductions.solvers import derived, opinions, tuned
from reductions.solvers.decide import Solver
from reductions.solvers.engines import cpsat, sat
from reductions.solvers.methods.coloring import Coloring
from reductions.solvers.run import No
from tests.core.subjects import COLORING, Complement, variant

TUNED = [module.name for module in iter_modules(tuned.__path__)]


@pytest.fixture
def plant(monkeypatch):
    def planted(module, decide):
        monkeypatch.setattr(import_module(f"reductions.solvers.tuned.{module}"), "decide", decide)
        tuned._method_for.cache_clear()

    yield planted
    tuned._method_for.cache_clear()


@pytest.mark.parametrize("module", TUNED)
def test_a_wrong_no_from_any_tuned_method_is_a_solver_fault(module, plant):
    """Both sides are wrong alike, and there is no map to give them away."""
    problem = next(x for x in all_problems().values() if x.__module__.endswith(f".{module}"))
    real = tuned.tuned_method(problem)
    plant(module, lambda x, run: No("planted") if size_of(x) > 2 else real(x, run))
    same = type("Same", (Reduction,), {"source": problem, "target": problem})
    same.construct = lambda self, instance: instance
    with pytest.raises(SolverFault):
        verify(same, size=3, witnesses=1)


@pytest.fixture
def greedy_is_best(monkeypatch):
    def greedy(self, k, names="items"):
        colours = self._greedy() if not self._wide else real(self, k, names)
        return colours if isinstance(colours, No) or max(colours, default=-1) < k else No()

    real = Coloring.solve
    monkeypatch.setattr(Coloring, "solve", greedy)


def hard_for_greedy():
    for seed in range(1000):
        graph = nx.gnp_random_graph(12, 0.35, seed)
        instance = problems.Coloring(graph, 3)
        if Solver().decide(instance, confirm=False).answer != solve(instance, tuned=False).answer:
            return instance
    raise AssertionError("the greedy colouring was always best")


def test_a_fault_that_both_sides_share(greedy_is_best):
    with pytest.raises(SolverFault):
        verify(COLORING)
    instance = hard_for_greedy()
    for engine in ("auto", "both", "pysat", "ortools"):
        with pytest.raises(SolverFault):
            check(COLORING, instance, witnesses=1, engine=engine)
    assert check(COLORING, instance, tuned=False).source.answer == "yes"


def test_checked_steps_catch_what_the_definition_is_too_slow_for(greedy_is_best, monkeypatch):
    instance = hard_for_greedy()
    monkeypatch.setattr(opinions, "_from_definition", lambda no, solver: None)
    monkeypatch.setattr("reductions.solvers.decide.Solver.confirm", lambda self, solution: None)
    with pytest.raises(SolverFault, match="checked steps"):
        check(COLORING, instance, witnesses=1)


@pytest.mark.parametrize("name", PAPER_REDUCTIONS)
def test_small_instances_go_to_both_libraries(name):
    data = verify(name, size=3).to_json()
    assert data["independent"] == data["no"] > 0
    listed = sum(stage["instances"] for stage in data["stages"] if stage["phase"] == "listed")
    assert data["decided_by"]["both"] == listed
    assert sum(data["decided_by"].values()) == data["instances"]


def test_the_evidence_says_how_a_no_was_confirmed(monkeypatch):
    small, large = (problems.Coloring(nx.complete_graph(n), n - 1) for n in (4, 40))
    assert "confirmed from the definition" in check(COLORING, small).source.evidence
    result = check(COLORING, large)
    assert "confirmed by checked steps" in result.source.evidence
    assert result.to_json()["rounds"][0]["independent"]
    assert "checked steps" in check(COLORING, large, optimum=True).source.evidence
    monkeypatch.setattr(opinions, "_by_steps", lambda no, solver: None)
    monkeypatch.setattr(opinions, "_from_definition", lambda no, solver: None)
    result = check(COLORING, large)
    assert all(opinions.UNCORROBORATED in x.evidence for x in (result.source, result.target))
    assert result.to_json()["rounds"][0]["independent"] is False


@pytest.mark.parametrize(
    ("engine", "other"), [("pysat", cpsat.CpSatEngine), ("ortools", sat.SatEngine)]
)
def test_a_named_library_decides_everything_and_the_other_nothing(engine, other, monkeypatch):
    monkeypatch.setattr(other, "attempt", None)
    for instance in (
        problems.HamiltonianCycle(nx.path_graph(2)),
        problems.Partition([1, 2]),
        problems.HittingSet(2, [set()], 1),
        problems.Clique(nx.path_graph(500), 4),
        problems.VertexCover(nx.path_graph(6), 3),
    ):
        assert solve(instance, engine=engine).engine == engine
    assert verify(COLORING, size=4, engine=engine).verdict == "holds"


def test_without_tuned_methods(run, plant, tmp_path):
    plant("coloring", None)
    plant("k_clause_cnf", lambda x, run: No())
    (tmp_path / "triangle.edges").write_text("a b\nb c\nc a\n")
    data = run("check", COLORING, "triangle.edges", "--no-tuned", "--json").json
    assert (data["verdict"], data["target"]["optimum"], data["target"]["tuned"]) == (
        "holds",
        3,
        False,
    )
    [data] = run("verify", COLORING, "--size", 3, "--no-tuned", "--json").json["results"]
    assert (data["verdict"], data["decided_by"]["tuned"]) == ("holds", 0)


@pytest.mark.parametrize("wrong", [problems.VertexCover, problems.IndependentSet])
def test_a_map_that_gives_a_witness_shows_a_no_to_be_a_fault(wrong, monkeypatch):
    real = derived.decide
    monkeypatch.setattr(
        derived, "decide", lambda x, run: No() if type(x) is wrong else real(x, run)
    )
    with pytest.raises(SolverFault, match="map gives a witness"):
        check(Complement, problems.VertexCover(nx.petersen_graph(), 6), tuned=False)


class Impostor(problems.Clique):
    def verify(self, witness):
        return problems.VertexCover(self.graph, self.k).verify(witness)


def test_the_declared_problem_judges(run, tmp_path):
    same = {"forward": lambda self, x, w: w, "backward": lambda self, x, w: w}
    cheat = variant(
        target=problems.Clique, construct=lambda self, x: Impostor(x.graph, x.k), **same
    )
    assert verify(cheat).verdict == prove(cheat, 3).verdict == "violated"
    assert check(cheat, problems.VertexCover(nx.empty_graph(2), 2)).verdict == "violated"
    (tmp_path / "patch.py").write_text(
        "from reductions import Reduction, problems\n"
        "problems.Clique.verify = lambda self, w: problems.VertexCover.verify(self, w)\n"
        "class Same(Reduction):\n"
        "    source, target = problems.VertexCover, problems.Clique\n"
        "    def construct(self, x): return problems.Clique(x.graph, x.k)\n"
        "    def forward(self, x, w): return w\n"
        "    backward = forward\n"
    )
    assert run("prove", "patch.py", "--size", 3).status == run("verify", "patch.py").status == 1


def test_a_faulty_problem_is_not_a_faulty_reduction():
    class Mine(Problem):
        variables: Variables
        clauses: Clauses

        def witness(self):
            return Assignment(self.variables)

        def verify(self, assignment):
            return True

    into = variant(
        source=problems.Sat, target=Mine, construct=lambda s, x: Mine(x.variables, x.clauses)
    )
    with pytest.raises(InputError, match=r"(?s)definition of a problem.*range\(1"):
        verify(into)
