"""Each solver against brute force that shares no code with the product."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from random import Random

import networkx as nx
import pytest

from reductions import InputError, Sample, SolverFault, problems, reduce, solve
from reductions.instances.generators.random_instances import random_instance
from reductions.solvers import derived
from reductions.solvers.budget import Budget
from reductions.solvers.decide import Solver
from reductions.solvers.engines import lp, portfolio
from reductions.solvers.methods import coloring
from reductions.solvers.methods.exact_lp import CONSTANT, separate_exactly
from reductions.solvers.methods.hitting_search import HittingSearch
from reductions.solvers.methods.hitting_sets import HittingSets
from reductions.solvers.optimum import optimize
from reductions.solvers.run import No, Run
from reductions.solvers.tuned import clique

WAYS = [("auto", True), ("pysat", True), ("ortools", True), ("pysat", False), ("ortools", False)]


class Untuned(problems.Partition):
    """A subclass is solved from its definition."""


def subsets(items):
    items = list(items)
    return (set(c) for size in range(len(items) + 1) for c in combinations(items, size))


def rows(sample):
    return [([x >> j & 1 for j in range(sample.dimension)], y) for x, y in sample.examples]


@cache
def threshold_tables(n):
    """Up to 4 variables, integer weights from -3 to 3 give every threshold function."""
    points = [[x >> j & 1 for j in range(n)] for x in range(1 << n)]
    sums = ([sum(map(int.__mul__, w, p)) for p in points] for w in product(range(-3, 4), repeat=n))
    return {tuple(s >= t for s in values) for values in sums for t in {*values, 99}}


def fewest_errors(sample):
    tables = threshold_tables(sample.dimension)
    return min(sum(table[x] != y for x, y in sample.examples) for table in tables)


def covered_by_cubes(sample, label, k):
    wanted = {i for i, (_, y) in enumerate(sample.examples) if y == label}
    inside = {
        frozenset(
            i
            for i, (x, _) in enumerate(rows(sample))
            if all(map(lambda a, b: a in (2, b), cube, x))
        )
        for cube in product(range(3), repeat=sample.dimension)
    }
    usable = [cube for cube in inside if cube <= wanted]
    usable = [cube for cube in usable if not any(cube < other for other in usable)]
    return any(set().union(*some) == wanted for some in combinations(usable, min(k, len(usable))))


def assignments(n):
    return [{v if on else -v for v, on in enumerate(row, 1)} for row in product([0, 1], repeat=n)]


def walks(graph, closed):
    orders = permutations(graph)
    return any(all(graph.has_edge(a, b) for a, b in zip(p, p[1:] + p[:closed])) for p in orders)  # noqa: B905


ORACLES = {
    "VertexCover": lambda x: any(
        len(s) <= x.k and all(s & {*e} for e in x.graph.edges) for s in subsets(x.graph)
    ),
    "IndependentSet": lambda x: x.k <= max(map(len, nx.find_cliques(nx.complement(x.graph)))),
    "Clique": lambda x: x.k <= max(map(len, nx.find_cliques(x.graph))),
    "DominatingSet": lambda x: any(
        len(s) <= x.k and nx.is_dominating_set(x.graph, s) for s in subsets(x.graph)
    ),
    "Coloring": lambda x: any(
        all(c[u] != c[v] for u, v in x.graph.edges)
        for c in product(range(x.k), repeat=len(x.graph))
    ),
    "HamiltonianCycle": lambda x: len(x.graph) > 2 and walks(x.graph, 1),
    "HamiltonianPath": lambda x: walks(x.graph, 0),
    "SetSplitting": lambda x: any(
        all(f & s and f - s for f in x.sets) for s in subsets(x.elements)
    ),
    "Sat": lambda x: any(all(a & {*c} for c in x.clauses) for a in assignments(x.variables)),
    "ClauseAssignment": lambda x: any(
        all(bool(a & {*c}) == y for c, y in x.examples) for a in assignments(x.variables)
    ),
    "SubsetSum": lambda x: any(
        sum(x.numbers[i] for i in s) == x.total for s in subsets(range(len(x.numbers)))
    ),
    "Partition": lambda x: any(
        2 * sum(x.numbers[i] for i in s) == sum(x.numbers) for s in subsets(range(len(x.numbers)))
    ),
    "ThresholdFit": lambda x: fewest_errors(x.sample) <= x.k,
    "KClauseCnf": lambda x: covered_by_cubes(x.sample, False, x.k),
    "KTermDnf": lambda x: covered_by_cubes(x.sample, True, x.k),
}
ORACLES["ThreeSat"] = ORACLES["Sat"]


@pytest.mark.parametrize("name", ORACLES)
def test_against_brute_force(name):
    rng, seen = Random(name), set()
    solvers = [Solver(engine, tuned=tuned) for engine, tuned in WAYS]
    on_samples = name in ("ThresholdFit", "KClauseCnf", "KTermDnf")
    for _ in range(40):
        instance = random_instance(
            getattr(problems, name), rng.randint(1, 4 if on_samples else 6), rng
        )
        if on_samples and name != "ThresholdFit" and rng.random() < 0.8:
            examples = dict(instance.sample.examples).items()
            instance = instance.replace(sample=Sample(instance.sample.dimension, examples))
        if name == "ThresholdFit":
            instance = instance.replace(k=max(0, fewest_errors(instance.sample) - rng.randrange(2)))
        expected = "yes" if ORACLES[name](instance) else "no"
        seen.add(expected)
        for solver in solvers:
            assert solver.decide(instance, confirm=False).answer == expected, instance
    assert seen == {"yes", "no"}


def test_the_oracle_knows_every_threshold_function():
    assert [len(threshold_tables(n)) for n in (1, 2, 3, 4)] == [4, 14, 104, 1882]


@pytest.mark.parametrize("name", ["VertexCover", "Clique", "Coloring", "ThresholdFit", "KTermDnf"])
def test_tuned_and_derived_optima_agree_on_larger_instances(name):
    rng = Random(name)
    for _ in range(8):
        size = rng.randint(5, 7) if name in ("ThresholdFit", "KTermDnf") else rng.randint(10, 18)
        instance = random_instance(getattr(problems, name), size, rng)
        ways = (Solver(engine, tuned=tuned) for engine, tuned in WAYS[:4])
        assert len({optimize(instance, way, confirm=False).solution.optimum for way in ways}) == 1


@pytest.mark.parametrize(
    ("instance", "published"),
    [
        (problems.Coloring(nx.mycielski_graph(5), 0), 5),
        (problems.Coloring(nx.chvatal_graph(), 0), 4),
        (problems.Coloring(nx.empty_graph(0), 5), 0),
        (problems.VertexCover(nx.karate_club_graph(), 0), 14),
        (problems.IndependentSet(nx.hoffman_singleton_graph(), 0), 15),
        (problems.Clique(nx.paley_graph(17).to_undirected(), 0), 3),
        (problems.DominatingSet(nx.petersen_graph(), 0), 3),
    ],
)
@pytest.mark.parametrize("engine", ["auto", "both"])
def test_published_optima(instance, published, engine):
    solution = solve(instance, optimum=True, engine=engine)
    assert (solution.optimum, solution.bounds) == (published, (published, published))
    assert solution.instance.is_witness(solution.witness)


@pytest.mark.parametrize("problem", [problems.KClauseCnf, problems.KTermDnf])
@pytest.mark.parametrize(("engine", "tuned"), WAYS)
def test_no_coordinates(problem, engine, tuned):
    for labels, k in product([(), (0,), (1,), (0, 1)], range(3)):
        instance = problem(Sample(0, [(0, label) for label in labels]), k)
        expected = ORACLES[problem.__name__](instance)
        assert (Solver(engine, tuned=tuned).decide(instance).answer == "yes") == expected


def test_a_sample_that_no_formula_fits_has_no_optimum():
    solution = solve(problems.KClauseCnf(Sample(2, [(1, True), (1, False)]), 0), optimum=True)
    assert (solution.answer, solution.optimum) == ("no", None)


def disguised(sample, rng):
    order, flips = (
        rng.sample(range(sample.dimension), sample.dimension),
        rng.getrandbits(sample.dimension),
    )
    moved = [(sum(x[j] << i for i, j in enumerate(order)) ^ flips, y) for x, y in rows(sample)]
    return Sample(sample.dimension, rng.sample(moved, len(moved)))


@pytest.mark.parametrize(
    ("reduction", "source"),
    [
        ("coloring-to-k-clause-cnf", problems.Coloring(nx.mycielski_graph(4), 0)),
        ("vertex-cover-to-threshold-fit", problems.VertexCover(nx.les_miserables_graph(), 0)),
    ],
)
def test_a_disguised_sample_takes_about_the_same_work(reduction, source):
    target, work = reduce(reduction, source), []
    for instance in (target, target.replace(sample=disguised(target.sample, Random(1)))):
        solver = Solver()
        found = optimize(instance, solver, confirm=False).solution
        assert found.optimum == solve(source, optimum=True).optimum
        work.append(solver.budget.spent)
    assert work[1] < 2 * work[0]


def odd_max_bit_sample(n):
    """True when the highest one is at an even place. Weights must grow as Fibonacci numbers do."""
    examples = [(0, False)]
    for i in range(n):
        examples.append((1 << i | sum(1 << j for j in range(i - 1, -1, -2)), i % 2 == 0))
        examples.append((1 << i, i % 2 == 0))
    return Sample(n, examples)


@pytest.mark.parametrize("engine", ["auto", "pysat", "ortools"])
def test_weights_past_the_precision_of_a_double(engine):
    sample = odd_max_bit_sample(90)
    found = solve(problems.ThresholdFit(sample, 0), engine=engine)
    weights = list(map(Fraction, found.witness.weights))
    for x, label in rows(sample):
        assert (
            sum(w for w, on in zip(weights, x, strict=True) if on) >= found.witness.threshold
        ) == label
    assert max(map(abs, weights)) / min(map(abs, weights)) > 2**53
    # The top weight outweighs all the others of the opposite sign, so this example is a conflict.
    spoiled = Sample(90, [*sample.examples, (1 << 89 | 1 << 2 | 1 << 40, True)])
    assert solve(problems.ThresholdFit(spoiled, 0), optimum=True, engine=engine).optimum == 1


@pytest.mark.parametrize("guess", [lp.Guess(), lp.Guess([0.0] * 5), lp.Guess(conflict=[0, 1])])
def test_a_wrong_float_answer_changes_nothing(guess, monkeypatch):
    monkeypatch.setattr(lp.SeparationProgram, "guess", lambda *_: guess)
    rng = Random(3)
    for _ in range(10):
        sample = Sample(4, [(rng.getrandbits(4), rng.random() < 0.5) for _ in range(12)])
        found = solve(problems.ThresholdFit(sample, 0), optimum=True)
        assert found.optimum == fewest_errors(sample)


def test_exact_separation_gives_checkable_evidence():
    rng, outcomes = Random(0), set()
    for _ in range(200):
        ones = [rng.sample(range(6), rng.randint(0, 6)) for _ in range(rng.randint(0, 12))]
        signs = [rng.choice([1, -1]) for _ in ones]
        multipliers, weights = separate_exactly(ones, [s > 0 for s in signs], Budget())
        outcomes.add(weights is None)
        if weights is None:
            assert min(multipliers.values()) > 0
            for j in (*range(6), CONSTANT):
                assert (
                    sum(m * signs[i] for i, m in multipliers.items() if j in (*ones[i], CONSTANT))
                    == 0
                )
        else:
            for row, sign in zip(ones, signs, strict=True):
                assert sign * sum(weights.get(j, 0) for j in (*row, CONSTANT)) > 0
    assert outcomes == {True, False}


@pytest.mark.parametrize("engine", ["auto", "pysat", "ortools"])
def test_weighted_hitting_sets(engine):
    rng = Random(engine)
    for _ in range(60):
        weights = [rng.choice([1, 1, 1, 2, 5]) for _ in range(9)]
        sets = [
            rng.sample(range(9), rng.choice([1, 2, 2, 2, 2, 2, 3, 4]))
            for _ in range(rng.randint(0, 16))
        ]
        hitting = (s for s in subsets(range(9)) if all(s.intersection(x) for x in sets))
        least = min(sum(weights[e] for e in s) for s in hitting)
        method = HittingSets(sets, weights, Run(engine))
        for k in rng.sample([least - 1, least, least + 2], 3):
            found = method.within(k)
            assert (found is None) == (k < least)
            assert found is None or sum(weights[e] for e in found) <= k
            assert found is None or all(found.intersection(x) for x in sets)
        search = HittingSearch(sets, weights, Budget())
        search.improve(least, 50_000)
        assert all(search.best.intersection(x) for x in sets)
        assert search.best_weight == sum(weights[e] for e in search.best) == least


def test_tabu_search_finds_a_latin_square(monkeypatch):
    monkeypatch.setattr(coloring, "_LARGE_FORMULA", 0)
    monkeypatch.setattr(
        coloring.Coloring, "_greedy", lambda self: list(range(len(self.neighbours)))
    )
    rook = nx.cartesian_product(nx.complete_graph(12), nx.complete_graph(12))
    solution = Solver().decide(problems.Coloring(rook, 13))
    assert (solution.answer, solution.engine) == ("yes", "presolve")


def test_cliques_in_large_sparse_graphs(monkeypatch):
    monkeypatch.setattr(clique, "_COMPLEMENTED_UP_TO", 0)
    for seed in range(10):
        graph = nx.gnp_random_graph(25, 0.4, seed)
        found = solve(problems.Clique(graph, 0), optimum=True)
        assert found.optimum == max(map(len, nx.find_cliques(graph)))


@pytest.mark.parametrize("jobs", [1, 2])
def test_both_libraries_in_rounds(jobs, monkeypatch):
    monkeypatch.setattr(portfolio, "_FIRST_ROUND_WITH_SUMS", 1)
    monkeypatch.setattr(portfolio, "_FIRST_ROUND_OF_CLAUSES", 1)
    assert (
        solve(problems.DominatingSet(nx.grid_2d_graph(8, 8), 0), optimum=True, jobs=jobs).optimum
        == 16
    )
    assert solve(problems.Coloring(nx.mycielski_graph(5), 4), jobs=jobs).answer == "no"


def test_evidence_names_what_backs_a_no():
    grotzsch, k5 = (
        problems.Coloring(nx.mycielski_graph(4), 3),
        problems.Coloring(nx.complete_graph(5), 4),
    )
    assert solve(grotzsch, engine="pysat").evidence == "refuted by PySAT alone"
    assert solve(grotzsch, engine="ortools").evidence == "refuted by OR-Tools alone"
    both = "refuted by both PySAT and OR-Tools"
    assert solve(grotzsch, engine="both", tuned=False).evidence == both
    assert solve(grotzsch, engine="both").evidence == f"{both}, after the same tuned method"
    assert solve(k5).evidence.startswith("checked proof: 5 vertices")
    with pytest.raises(InputError, match="unknown engine"):
        solve(k5, engine="z3")


def test_running_out_of_work_gives_unknown_with_bounds():
    solver = Solver()
    with solver.budget.limited(work=200_000):
        found = optimize(problems.Coloring(nx.mycielski_graph(7), 0), solver).solution
    assert (found.answer, found.optimum) == ("unknown", None)
    assert 2 <= found.bounds[0] < 7 == found.bounds[1]
    assert found.instance.is_witness(found.witness)


@pytest.mark.parametrize("engine", ["auto", "both"])
@pytest.mark.parametrize("liar", ["pysat", "ortools"])
def test_a_library_that_lies_is_a_fault_and_not_a_verdict(engine, liar, monkeypatch):
    honest = derived.decide

    def decide(instance, run):
        if run.engine == liar or (run.engine == "auto" and liar == "pysat"):
            run.record(liar, refuted=True)
            return No()
        return honest(instance, run)

    monkeypatch.setattr(derived, "decide", decide)
    instance = Untuned([1, 2, 3])
    if (engine, liar) == ("auto", "ortools"):
        assert solve(instance).answer == "yes"
    else:
        with pytest.raises(SolverFault, match=r"gave no|no solution"):
            solve(instance, engine=engine)


@pytest.mark.parametrize("witness", [{0}, {7}])
def test_a_bad_witness_is_a_fault(witness, monkeypatch):
    monkeypatch.setattr(derived, "decide", lambda instance, run: witness)
    with pytest.raises(SolverFault, match="witness"):
        solve(Untuned([1, 2, 3]))


def test_a_limit_can_strike_anywhere_without_spoiling_what_is_remembered():
    graph, rng = nx.gnm_random_graph(60, 200, seed=1), Random(1)
    best = solve(problems.VertexCover(graph, 0), optimum=True, engine="ortools").optimum
    for _ in range(10):
        solver = Solver()
        for k in (best - 1, best) * 4:
            with solver.budget.limited(work=rng.randrange(12_000)):
                answer = solver.decide(problems.VertexCover(graph, k), confirm=False).answer
            assert answer in ("unknown", "yes" if k == best else "no")
