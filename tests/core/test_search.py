import ctypes
import os
import random
import signal
import sys
import time
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest

from reductions import (
    InputError,
    Problem,
    Reduction,
    SolverFault,
    assert_holds,
    check,
    problems,
    verify,
)
from reductions.checking import checkpoint, minimise, plan
from reductions.checking.growth import assess
from reductions.checking.tally import Tally
from reductions.fields import AtMost, Data, Graph
from reductions.logic import every, has, size, total
from reductions.shapes import Subset
from solvers.run import No
from solvers.tuned import vertex_cover

COLORING = "coloring-to-k-clause-cnf"


class Complement(Reduction):
    source, target = problems.VertexCover, problems.IndependentSet

    def construct(self, instance):
        self.meddle(instance)
        return problems.IndependentSet(instance.graph, len(instance.graph) - instance.k)

    def meddle(self, instance):
        pass

    def forward(self, instance, cover):
        return set(instance.graph) - cover

    backward = forward


def variant(**methods):
    return type("Variant", (Complement,), methods)


def on_a_triangle(action):
    def meddle(self, instance):
        if any(nx.triangles(instance.graph).values()):
            action()

    return variant(meddle=meddle)


def outline(result):
    data = result.to_json()
    return {key: value for key, value in data.items() if key not in ("seconds", "growth")}


def spin():
    while True:
        try:
            sum(range(100))
        except Exception:
            continue


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: sys.exit(0), "SystemExit"),
        (lambda: os._exit(0), "exit status 0"),
        (lambda: ctypes.string_at(0), "SIGSEGV"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "SIGKILL"),
        (spin, "endless loop"),
        (lambda: time.sleep(1000), "endless loop"),
        (lambda: sum(range(10**15)), "endless loop"),
    ],
)
def test_misbehaving_code_is_a_finding(action, words):
    found = verify(on_a_triangle(action), exhaustive=4, call_limit=0.3).counterexample
    assert (found.kind, found.size, found.instance.graph.number_of_edges()) == ("error", 3, 3)
    assert words in found.message
    if "status" not in words and "KILL" not in words:
        assert "test_search.py" in found.traceback
        assert "round_trip.py" not in found.traceback


@pytest.mark.parametrize(
    ("methods", "kind", "words"),
    [
        ({"construct": lambda self, x: None}, "error", "not an instance of IndependentSet"),
        ({"construct": lambda self, x: (x.graph, x.k)}, "error", "not an instance"),
        ({"construct": lambda self, x: self.target(x.graph, x.k - 1)}, "error", "InvalidInstance"),
        ({"meddle": lambda self, x: x.graph.add_node("new")}, "error", "NetworkXError"),
        ({"forward": lambda self, x, w: None}, "error", "malformed"),
        ({"backward": lambda self, x, w: [[1]]}, "error", "malformed"),
        ({"forward": lambda self, x, w: {"ghost"}}, "forward", "'ghost' is not in the instance"),
        ({"backward": lambda self, x, w: w}, "backward", "no source witness"),
        ({"accepts": lambda self, x: None}, "error", "returned None"),
        ({"overhead": staticmethod(lambda vertices: {"edges": vertices})}, "error", "overhead"),
    ],
)
def test_malformed_results(methods, kind, words):
    found = verify(variant(**methods), exhaustive=4).counterexample
    assert (found.kind, words in found.message) == (kind, True)


def test_a_construction_that_is_not_deterministic():
    def construct(self, instance):
        graph = nx.Graph(instance.graph)
        graph.add_node(random.random())
        return problems.IndependentSet(graph, len(graph) - instance.k)

    found = verify(variant(construct=construct, forward=None, backward=None)).counterexample
    assert "not deterministic" in found.message


def test_a_fault_that_needs_a_large_instance_is_shrunk():
    def construct(self, instance):
        crowded = max((degree for _, degree in instance.graph.degree), default=0) >= 11
        return problems.IndependentSet(instance.graph, len(instance.graph) - instance.k + crowded)

    found = verify(variant(construct=construct, forward=None, backward=None), random=300, size=16)
    instance = found.counterexample.instance
    assert (found.counterexample.kind, instance.k) == ("incomplete", 1)
    assert nx.is_isomorphic(instance.graph, nx.star_graph(11))


def test_shrinking_keeps_the_precondition():
    reduction = variant(
        backward=lambda self, x, w: set(), accepts=lambda self, x: len(x.graph) >= 6
    )
    found = verify(reduction, random=20, size=12).counterexample
    assert (found.kind, found.size, found.instance.graph.number_of_edges()) == ("backward", 6, 1)


def test_floats_lose_the_low_digits_of_large_numbers():
    class Rounded(Reduction):
        source, target = problems.Partition, problems.SubsetSum

        def construct(self, instance):
            numbers = [2 * x for x in instance.numbers]
            return problems.SubsetSum(numbers, int(sum(numbers) / 2))

    assert verify(Rounded, random=200, size=4).verdict == "violated"


@pytest.mark.parametrize(
    ("accepts", "doubt"),
    [
        (lambda self, x: False, "no instance met the precondition"),
        (lambda self, x: x.k == len(x.graph), "no no-instance"),
        (lambda self, x: x.k == 0 < x.graph.number_of_edges(), "no yes-instance"),
    ],
)
def test_a_one_sided_run_is_no_pass(accepts, doubt):
    result = verify(variant(accepts=accepts), exhaustive=3)
    assert (result.verdict, doubt in result.doubt, doubt in str(result)) == (
        "undecided",
        True,
        True,
    )


def test_a_time_out_is_no_pass():
    assert verify(COLORING, exhaustive=9, timeout=0.3).verdict == "undecided"


def test_exhaustive_covers_every_class_with_every_k(tmp_path):
    log = tmp_path / "log"

    def meddle(self, instance):
        with log.open("ab") as file:
            file.write(b"%d " % instance.k + nx.to_graph6_bytes(instance.graph, header=False))

    result = verify(variant(meddle=meddle), exhaustive=6, witnesses=1)
    counts = [1, 1, 2, 8, 64, 1024, 156]
    assert [x.tally.instances for x in result.stages] == [c * (n + 1) for n, c in enumerate(counts)]
    seen = {line[2:] for line in log.read_bytes().split(b"\n") if line.startswith(b"6 ")}
    by_degrees = {}
    for graph in map(nx.from_graph6_bytes, seen):
        by_degrees.setdefault(tuple(sorted(d for _, d in graph.degree)), []).append(graph)
    assert len(seen) == 156
    assert not any(
        nx.is_isomorphic(*x) for alike in by_degrees.values() for x in combinations(alike, 2)
    )


def test_the_shipped_classes_have_the_published_counts():
    from instances.generators.small_graphs import _lines

    assert [len(set(_lines(n))) for n in range(5, 10)] == [34, 156, 1044, 12346, 274668]
    with pytest.raises(InputError, match="geng 10"):
        verify(COLORING, exhaustive=10)


@pytest.mark.parametrize(
    "name", [COLORING, "set-splitting-to-2-term-dnf", "3sat-to-clause-assignment"]
)
def test_random_is_balanced_and_the_same_on_any_number_of_cores(name):
    one, three = (verify(name, random=60, size=12, witnesses=3, jobs=jobs) for jobs in (1, 3))
    assert outline(one) == outline(three)
    assert (one.tally.yes, one.tally.no) == (30, 30)
    assert one.tally.pysat_calls and one.tally.ortools_calls
    assert outline(one) != outline(verify(name, random=60, size=12, witnesses=3, seed=1))


def test_it_says_whether_all_witnesses_were_checked():
    few, capped = (verify(Complement, exhaustive=3, witnesses=w) for w in (None, 2))
    assert few.tally.fully_mapped == few.tally.yes
    assert 0 < capped.tally.fully_mapped < capped.tally.yes
    covers = sum(
        all({*s} & {*e} for e in edges)
        for n in range(4)
        for m in range(4)
        for edges in combinations(combinations(range(n), 2), m)
        for k in range(n + 1)
        for size in range(k + 1)
        for s in combinations(range(n), size)
    )
    assert few.tally.witnesses == 2 * covers


def test_a_worker_that_is_killed_once_changes_nothing(tmp_path):
    def die_once():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)

    survived = verify(on_a_triangle(die_once), exhaustive=4)
    assert (tmp_path / "died").exists()
    assert outline(survived) == outline(verify(variant(), exhaustive=4))


def interrupted_after(batches):
    left = [batches]

    def progress(result):
        left[0] -= 1
        if not left[0]:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("options", [{"exhaustive": 5}, {"size": 3}])
def test_resume_neither_loses_nor_repeats(options):
    calls = []
    whole = verify(Complement, witnesses=1, progress=calls.append, **options)
    with pytest.raises(KeyboardInterrupt):
        verify(Complement, witnesses=1, checkpoint=True, progress=interrupted_after(20), **options)
    later = []
    resumed = verify(Complement, witnesses=1, resume=True, progress=later.append, **options)
    assert outline(resumed) == outline(whole)
    assert len(later) == len(calls) - 20
    assert not list(Path(".state").rglob("*.json"))


def test_a_stream_resumes_only_on_the_same_input(monkeypatch):
    monkeypatch.setattr(plan, "_STREAM_BATCH", 4)
    monkeypatch.setattr(checkpoint, "_SECONDS_BETWEEN_SAVES", 0)
    lines = [nx.to_graph6_bytes(graph, header=False) for graph in nx.graph_atlas_g()[1:53]]
    file = Path("graphs.g6")
    file.write_bytes(b"".join(lines))
    with pytest.raises(KeyboardInterrupt):
        verify(COLORING, stream=file, checkpoint=True, progress=interrupted_after(5))
    file.write_bytes(b"".join(lines[::-1]))
    with pytest.raises(InputError, match="not the one"):
        verify(COLORING, stream=file, resume=True)
    file.write_bytes(b"".join(lines))
    result = verify(COLORING, stream=file, resume=True)
    assert result.tally.instances == sum(len(graph) + 1 for graph in nx.graph_atlas_g()[1:53])
    file.write_bytes(lines[5] + b"not a graph\n")
    with pytest.raises(InputError, match="line 2"):
        verify(COLORING, stream=file)
    with pytest.raises(InputError, match="not about a graph"):
        verify("3sat-to-clause-assignment", stream=file)


def points(length, seconds):
    sizes = (4, 6, 8, 10, 13)
    return [
        (n, Tally(1, source_length=3 * n, target_length=length(n), construct_seconds=seconds(n)))
        for n in sizes
    ]


def test_growth():
    cubic = assess(points(lambda n: 9 * n**3, lambda n: 1e-5 * n**3))
    assert (cubic.size_exponent, cubic.time_exponent, cubic.warning) == (3, 3, None)
    assert "size looks exponential" in assess(points(lambda n: 2**n, lambda n: 1e-6)).warning
    assert "time looks exponential" in assess(points(lambda n: n, lambda n: 1e-6 * 2**n)).warning
    assert "does not grow" in assess(points(lambda n: 3, lambda n: 1e-6)).warning


def test_a_brute_force_reduction_is_flagged(monkeypatch):
    monkeypatch.setattr(plan, "_LISTED_UP_TO", 3)
    monkeypatch.setattr(plan, "_RANDOM_COUNT", 16)

    class Cheat(Reduction):
        source = target = problems.Partition

        def construct(self, instance):
            sums = [0]
            for number in instance.numbers:
                sums += [x + 2 * number for x in sums]
            return problems.Partition([1, 1] if sum(instance.numbers) in sums else [1])

    result = verify(Cheat, size=17)
    assert result.counterexample is None
    assert "Warning" in str(result)


def test_a_solver_that_is_wrong_is_not_blamed_on_the_reduction(monkeypatch):
    honest = vertex_cover.cover_within
    monkeypatch.setattr(
        vertex_cover, "cover_within", lambda g, k, run: No() if len(g) == 2 else honest(g, k, run)
    )
    for witnesses in (1, 8):
        with pytest.raises(SolverFault):
            verify(Complement, exhaustive=3, witnesses=witnesses)


class Covered(Problem):
    graph: Graph
    k: AtMost

    def witness(self):
        return Subset(self.graph)

    def verify(self, cover):
        return every(self.graph.edges, lambda u, v: has(cover, u) | has(cover, v)) & (
            size(cover) <= self.k
        )


def into(problem):
    def construct(self, instance):
        return problem(instance.graph, instance.k)

    return variant(target=problem, construct=construct, forward=None, backward=None)


def test_a_verifier_in_plain_python_gets_its_line():
    class Plain(Covered):
        def verify(self, cover):
            return all(u in cover or v in cover for u, v in self.graph.edges)

    with pytest.raises(InputError, match=r"test_search.py, line \d+ .*has\(collection, item\)"):
        verify(into(Plain), exhaustive=3)


@pytest.mark.parametrize("options", [{"exhaustive": 3}, {"random": 10, "size": 5}])
def test_an_exception_in_a_verifier_is_a_finding(options):
    class Broken(Covered):
        def verify(self, cover):
            return super().verify(cover) & (1 / (3 - min(3, len(self.graph))) > 0)

    class Back(Reduction):
        source, target = Broken, Covered

        def construct(self, instance):
            return Covered(instance.graph, instance.k)

    for reduction in (into(Broken), Back):
        found = verify(reduction, **options).counterexample
        assert (found.kind, found.size, "ZeroDivisionError" in found.traceback) == (
            "error",
            3,
            True,
        )


def test_a_problem_of_arbitrary_data_brings_its_own_instances():
    class Words(Problem):
        words: Data

        def witness(self):
            return Subset(range(len(self.words)))

        def verify(self, chosen):
            return 2 * total(chosen, lambda i: len(self.words[i])) == len("".join(self.words))

    class Lengths(Reduction):
        source, target = Words, problems.Partition

        def construct(self, instance):
            return problems.Partition(sorted(set(map(len, instance.words))))

    with pytest.raises(InputError, match="classmethod random"):
        verify(Lengths)
    Words.random = classmethod(lambda cls, n, rng: cls(["a" * rng.randint(1, 3) for _ in range(n)]))
    assert verify(Lengths).counterexample.size == 2


def test_one_call_for_pytest():
    assert assert_holds(Complement, exhaustive=3).verdict == "holds"
    with pytest.raises(
        AssertionError, match=r"(?s)Backward: .*witness: .*Replay: reductions verify"
    ):
        assert_holds(variant(backward=lambda self, x, w: w))
    with pytest.raises(AssertionError, match="Not a pass"):
        assert_holds(Complement, exhaustive=0)
    with pytest.raises(InputError, match="at least 1"):
        verify(Complement, witnesses=0)


GOOD = (Path(__file__).parents[2] / "examples" / "cover_to_independent_set.py").read_text()


def test_grading_many_files(run, tmp_path):
    submissions = {
        "good": GOOD + "\nprint('hello')",
        "wrong": GOOD.replace("- instance.k", "- max(instance.k - 1, 0)"),
        "syntax": "def broken(:",
        "quits": "import os\nos._exit(0)",
        "spins": "while True: pass",
        "empty": "",
    }
    for name, code in submissions.items():
        (tmp_path / f"{name}.py").write_text(code)
    files = [f"{name}.py" for name in submissions]
    outcome = run(
        "verify", *files, "--exhaustive", 3, "--call-limit", 0.3, "--junit", "out.xml", "--json"
    )
    assert outcome.status == 1
    assert [x["verdict"] for x in outcome.json["results"]] == [
        "holds",
        "holds",
        "violated",
        "violated",
    ]
    assert [x["reduction"] for x in outcome.json["unusable"]] == files[2:]
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert [suite.get(x) for x in ("tests", "failures", "errors")] == ["8", "2", "4"]
    assert "Replay" in suite.find("testcase/failure").text
    shown = run("verify", "good.py", "syntax.py", "--exhaustive", 2)
    assert (shown.status, "SyntaxError" in shown.out, "2 of 3" in shown.out) == (2, True, True)


def test_each_submission_gets_its_own_neighbours(run, tmp_path):
    for folder, offset in (("first", 0), ("second", 1)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "helper.py").write_text(f"OFFSET = {offset}")
        (tmp_path / folder / "solvers.py").write_text("ZERO = 0")
        code = GOOD.replace("- instance.k", "- instance.k + helper.OFFSET + solvers.ZERO")
        (tmp_path / folder / "mine.py").write_text(f"import helper, solvers\n{code}")
    names = [f"{folder}/mine.py:CoverToClique" for folder in ("first", "second")]
    results = run("verify", *names, "--exhaustive", 3, "--json").json["results"]
    assert [x["verdict"] for x in results] == ["holds", "violated"]


def test_one_submission_cannot_change_anothers_verdict(run, tmp_path):
    meddling = "import os, networkx\nos.chdir('/')\nnetworkx.complement = lambda graph: graph\n"
    honest = GOOD.replace(
        "graph_of(instance.graph, non_edges(instance.graph))", "nx.complement(instance.graph)"
    )
    (tmp_path / "a.py").write_text(meddling + GOOD)
    (tmp_path / "b.py").write_text(f"import networkx as nx\n{honest}")
    (tmp_path / "c.py").write_text(GOOD.replace("def backward", "def backwards"))
    (tmp_path / "d.py").write_text(GOOD.replace("problems.Clique", "problems.IndependentSet"))
    options = ("--exhaustive", 3, "--between", "vertex-cover", "clique", "--json")
    outcome = run("verify", "a.py", "b.py", "c.py", "d.py", *options).json
    assert [x["address"] for x in outcome["results"] if x["verdict"] == "holds"] == [
        "a.py:CoverToClique",
        "b.py:CoverToClique",
    ]
    misspelt, elsewhere = (x["error"] for x in outcome["unusable"])
    assert ("name it backward" in misspelt, "no reduction from" in elsewhere) == (True, True)


def test_an_endless_verifier_is_a_finding():
    class Endless(Covered):
        def verify(self, cover):
            while len(self.graph) == 2:
                pass
            return super().verify(cover)

    found = verify(into(Endless), exhaustive=3, call_limit=0.3).counterexample
    assert (found.size, "endless loop" in found.message) == (2, True)


def test_a_verifier_that_chokes_on_huge_numbers_is_not_a_violation():
    class Unary(problems.Partition):
        def verify(self, chosen):
            len(range(sum(self.numbers)))
            return super().verify(chosen)

    class Same(Reduction):
        source, target = problems.Partition, Unary

        def construct(self, instance):
            return Unary(instance.numbers)

    result = verify(Same, random=60, size=3)
    assert (result.verdict, result.tally.undecided > 0) == ("holds", True)


def test_an_endless_loop_on_a_large_instance_is_shrunk(monkeypatch):
    monkeypatch.setattr(minimise, "_SHORT_CALL_LIMIT", 0.05)
    reduction = variant(meddle=lambda self, x: len(x.graph) > 4 and spin())
    assert verify(reduction, random=2, size=10, call_limit=0.1).counterexample.size == 5


def test_well_known_graphs_reach_a_strict_precondition():
    class CubicGraphsAreHamiltonian(Reduction):
        source = target = problems.HamiltonianCycle

        def accepts(self, instance):
            graph = instance.graph
            return len(graph) > 0 and nx.is_k_regular(graph, 3) and nx.is_biconnected(graph)

        def construct(self, instance):
            return problems.HamiltonianCycle(nx.cycle_graph(3))

    found = verify(CubicGraphsAreHamiltonian).counterexample
    assert nx.is_isomorphic(found.instance.graph, nx.petersen_graph())


def test_costly_targets_get_sparse_instances_and_say_so(monkeypatch):
    monkeypatch.setattr(plan, "_LISTED_UP_TO", 2)
    monkeypatch.setattr(plan, "_RANDOM_WORK", 2_000)
    text = str(verify("3sat-to-clause-assignment"))
    assert ("random and sparse" in text, "Larger instances were costly" in text) == (True, True)


def test_a_time_limit_passes_through_a_users_except():
    def meddle(self, instance):
        with suppress(Exception):
            time.sleep(5)

    result = check(variant(meddle=meddle), problems.VertexCover(nx.path_graph(2), 1), timeout=0.1)
    assert (result.verdict, bool(result)) == ("undecided", False)
