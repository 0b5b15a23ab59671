"""The learners against brute force over every hypothesis of a class."""

from itertools import combinations, product

import numpy as np
import pytest

from reductions import InputError, Sample, problems, solve
from reductions.instances.hypotheses import Clause, Cnf, Dnf, Term, Threshold
from reductions.instances.matrices import sample_of
from reductions.learning import learn
from reductions.learning.algorithms.examples import Examples
from reductions.learning.algorithms.linear import disjoint_conflicts
from reductions.learning.algorithms.shortening import shortened
from reductions.learning.classes import class_named
from reductions.solvers.budget import Budget
from reductions.solvers.decide import Solver
from reductions.solvers.methods.row_sets import values_on


def cube(n):
    return np.array(list(product((False, True), repeat=n)), bool).reshape(2**n, n)


def random_sample(seed, n=4, m=14):
    rng = np.random.default_rng(seed)
    return rng.random((m, n)) < 0.5, rng.random(m) < rng.choice((0.2, 0.5, 0.8))


def term_values(rows, widest=99):
    """Those of every monomial, the false one included."""
    tables = [np.zeros(len(rows), bool)]
    for wanted in product((None, False, True), repeat=rows.shape[1]):
        fixed = [rows[:, i] == x for i, x in enumerate(wanted) if x is not None]
        if len(fixed) <= widest:
            tables.append(np.all([np.ones(len(rows), bool), *fixed], axis=0))
    return np.array(tables)


def class_values(name, rows):
    terms = term_values(rows)
    pairs = (terms[:, None] | terms[None]).reshape(len(terms) ** 2, len(rows))
    # Weights up to 3 give all the threshold functions of four variables.
    sums = np.array(list(product(range(-3, 4), repeat=rows.shape[1]))) @ rows.T
    return {
        "monomial": terms,
        "clause": ~terms,
        "1-term-dnf": terms,
        "2-term-dnf": pairs,
        "2-clause-cnf": ~pairs,
        "threshold": np.concatenate([sums >= goal for goal in range(-12, 14)]),
    }[name]


def errors_of(hypothesis, rows, labels):
    return sum(hypothesis(row) != label for row, label in zip(rows.tolist(), labels, strict=True))


@pytest.mark.parametrize("engine", ["auto", "pysat", "ortools", "both"])
@pytest.mark.parametrize(
    "name", ["monomial", "clause", "1-term-dnf", "2-term-dnf", "2-clause-cnf", "threshold"]
)
def test_exact_learners_make_the_fewest_errors(name, engine):
    for seed in range(20 if engine == "auto" else 3):
        rows, labels = random_sample(seed, m=8 + seed % 3 * 8)
        result = learn(name, rows, labels, engine=engine, timeout=600 if seed % 2 else None)
        fewest = (class_values(name, rows) != labels).sum(axis=1).min()
        assert result.errors == result.lower_bound == fewest
        assert errors_of(result.hypothesis, rows, labels) == fewest
        assert len(getattr(result.hypothesis, "parts", ())) <= (result.model.k or 0)


@pytest.mark.parametrize("name", ["2-term-dnf", "clause-assignment"])
def test_the_solver_alone_repairs_a_poor_start(name, monkeypatch):
    from itertools import repeat

    from reductions.instances.hypotheses import ClauseClassifier
    from reductions.learning.algorithms import exact

    rows, labels = random_sample(3, m=24) if name == "2-term-dnf" else random_clauses(3)
    expected = learn(name, rows, labels).errors
    poor = ClauseClassifier(dict.fromkeys(range(1, 6), False))
    monkeypatch.setattr(exact, "improving_dnfs", lambda *_: repeat(Dnf([])))
    monkeypatch.setattr(exact, "walked_assignment", lambda *_: poor)
    assert learn(name, rows, labels).errors == expected


def test_the_tuned_monomial_solver_agrees_with_brute_force_and_the_definition():
    for seed in range(15):
        rows, labels = random_sample(seed, n=6, m=30)
        instance = problems.MonomialFit(Sample.from_rows(rows.tolist(), labels.tolist()), 0)
        fewest = (term_values(rows) != labels).sum(axis=1).min()
        for solver, k in product((Solver(), Solver(tuned=False)), (fewest, max(fewest - 1, 0))):
            answer = solver.decide(instance.replace(k=int(k)), confirm=False).answer
            assert answer == ("yes" if k == fewest else "no")
    assert solve(instance, optimum=True).optimum == fewest


def random_clauses(seed, m=40):
    rng = np.random.default_rng(seed)
    return rng.integers(1, 6, (m, 3)) * rng.choice((1, -1), (m, 3)), rng.random(m) < 0.8


@pytest.mark.parametrize("seed", range(6))
def test_assignments_and_the_majority_table(seed):
    clauses, labels = random_clauses(seed, m=(5, 40, 120)[seed % 3])
    fewest = min(
        ((np.array(values)[abs(clauses) - 1] == (clauses > 0)).any(axis=1) != labels).sum()
        for values in product((False, True), repeat=5)
    )
    proper = learn("clause-assignment", clauses, labels)
    assert proper.errors == proper.lower_bound == fewest
    keys = [frozenset(clause) for clause in clauses.tolist()]
    votes = [labels[[key == other for other in keys]] for key in set(keys)]
    table = learn("clause-assignment", clauses, labels, method="polynomial")
    assert table.errors == sum(min(x.sum(), (~x).sum()) for x in votes) <= fewest
    assert not table.proper and table.model.name == "clause-table"


@pytest.mark.parametrize("k", [1, 2, 3, 4, 6])
def test_elimination_keeps_exactly_the_terms_that_no_negative_satisfies(k):
    everywhere = cube(5)
    terms = term_values(everywhere, k)
    for seed in range(12):
        rng = np.random.default_rng(seed)
        places = rng.integers(32, size=2 * seed)
        labels = rng.random(len(places)) < 0.4
        expected = terms[~terms[:, places[~labels]].any(axis=1)].any(axis=0)
        dnf = learn("k-dnf", everywhere[places], labels, k=k).model
        cnf = learn("k-cnf", everywhere[places], ~labels, k=k).model
        assert (dnf.predict(everywhere) == expected).all()
        assert (cnf.predict(everywhere) == ~expected).all()
        kept = [set(term.literals) for term in dnf.hypothesis.terms]
        assert all(len(term) <= k for term in kept)
        assert not any(a <= b or b <= a for a, b in combinations(kept, 2))


@pytest.mark.parametrize("name", ["monomial", "clause", "2-term-dnf", "2-clause-cnf", "threshold"])
def test_polynomial_learners_fit_realizable_samples(name):
    rng = np.random.default_rng(1)
    for seed in range(10):
        rows, _ = random_sample(seed)
        labels = rng.choice(class_values(name, rows))
        result = learn(name, rows, labels, method="polynomial")
        assert result.errors == errors_of(result.hypothesis, rows, labels) == 0
        assert result.proper == (not name.startswith("2-"))


def test_valiant_keeps_every_literal_that_the_positives_allow():
    rows, labels = [[1, 0, 1, 1], [1, 0, 0, 1], [0, 0, 0, 0]], [1, 1, 0]
    assert str(learn("monomial", rows, labels, method="polynomial").model) == "x1 ∧ ¬x2 ∧ x4"


def test_polynomial_learners_say_when_nothing_is_consistent():
    parity = cube(2), [0, 1, 1, 0]
    with pytest.raises(InputError, match="no threshold function fits"):
        learn("threshold", *parity, method="polynomial")
    result = learn("monomial", *parity, method="polynomial")
    assert (result.errors, result.lower_bound, result.optimal) == (2, 1, False)


@pytest.mark.parametrize("name", ["monomial", "2-term-dnf", "threshold", "clause-assignment"])
def test_a_run_that_is_cut_short_brackets_the_optimum(name):
    rows, labels = random_clauses(0) if name[0] == "c" else random_sample(5, n=6, m=40)
    best = learn(name, rows, labels)
    examples = Examples(rows, labels, best.model.variables)
    cut_short = 0
    for work in (0, 300, 3_000, 30_000):
        budget = Budget()
        with budget.limited(work=work):
            fit = class_named(name).fit("exact", examples, Solver(budget=budget))
        assert fit.lower <= best.errors <= fit.errors == errors_of(fit.hypothesis, rows, labels)
        cut_short += fit.is_open
    assert cut_short


@pytest.mark.parametrize("name", ["monomial", "clause", "2-term-dnf", "2-cnf", "threshold"])
@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (1, 1), (0, 0)])
def test_degenerate_samples(name, shape):
    labels = np.arange(shape[0]) % 2 == 0
    result = learn(name, np.zeros(shape, bool), labels, timeout=600)
    assert result.errors == errors_of(result.hypothesis, np.zeros(shape, bool), labels)
    # Without variables, the only clause is false.
    assert result.errors == (shape == (3, 0)) * (1 + (name == "clause"))


def test_values_on_arrays_match_single_calls():
    rows = np.random.default_rng(0).random((37, 70)) < 0.7
    for hypothesis in [
        Term.of([2, -66]),
        Clause.of([-1, -70]),
        Dnf([Term.of([1, 2]), Term.of([-69])]),
        Cnf([Clause.of([1, -2]), Clause.of([69])]),
        Threshold(range(-35, 35), 0),
        Threshold([2**60, 1, -(2**60), *[0] * 67], 1),
        Threshold([0.1] * 70, 4.9),
    ]:
        assert values_on(hypothesis, rows).tolist() == [hypothesis(x) for x in rows.tolist()]


def test_shortening_recovers_the_planted_formula_and_small_weights():
    rows = cube(6)
    labels = rows[:, 0] & ~rows[:, 1] | rows[:, 2] & rows[:, 3]
    minterms = [np.where(row, 1, -1) * np.arange(1, 7) for row in rows[labels]]
    bloated = Dnf([*(Term.of(x.tolist()) for x in minterms), Term.of([1, -2]), Term.of([3, 4])])
    assert set(shortened(bloated, rows, labels).terms) == {Term.of([1, -2]), Term.of([3, 4])}
    majority = Threshold([1010, 995, 1003, 2, -3, 0], 1500)
    assert str(shortened(majority, rows, rows[:, :3].sum(axis=1) >= 2)) == "x1 + x2 + x3 ≥ 2"


@pytest.mark.parametrize(
    ("arguments", "options", "complaint"),
    [
        (("monomial", [[0, 2]], [1]), {}, r"X\[0, 1\] is 2"),
        (("monomial", np.array([[-1]], np.int8), [1]), {}, "is -1"),
        (("monomial", [[np.nan]], [1]), {}, "is nan"),
        (("monomial", [[0], [0, 1]], [1, 0]), {}, "differ in length"),
        (("monomial", [0, 1], [1, 0]), {}, "2-dimensional"),
        (("monomial", [[0], [1]], [1]), {}, "2 rows, but y has 1"),
        (("monomial", [[0]]), {}, "rows and labels"),
        (("monomials", [[0]], [1]), {}, "unknown class"),
        (("k-cnf", [[0]], [1]), {}, "needs a k"),
        (("2-cnf", [[0]], [1]), {"k": 3}, "has k = 2"),
        (("2-cnf", [[0]], [1]), {"method": "exact"}, "elimination alone"),
        (("9-cnf", np.zeros((1, 200)), [1]), {}, "limit"),
        (("clause-table", [[1, 0, 2]], [1]), {}, "a literal is"),
        (("clause-table", [[1, 2]], [1]), {}, "three literals"),
    ],
)
def test_bad_input_is_named(arguments, options, complaint):
    with pytest.raises(InputError, match=complaint):
        learn(*arguments, **options)


def test_disjoint_conflicts_never_overstate_the_errors():
    for seed in range(12):
        rows, labels = random_sample(seed, m=10 * seed)
        fewest = (class_values("threshold", rows) != labels).sum(axis=1).min()
        lower = max(disjoint_conflicts(sample_of(rows, labels), Budget()), default=0)
        assert fewest / 6 <= lower <= fewest  # A conflict has at most n + 2 examples.
