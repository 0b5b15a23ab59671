from collections import Counter
from itertools import combinations
from math import ceil, log
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from reductions import InputError, Sample, find_reduction, problems, solve
from reductions.instances.hypotheses import Dnf, Threshold
from reductions.learning import (
    Classifier,
    LearnerDecider,
    check_via_learner,
    decide_via_learner,
    exact_learner,
)
from reductions.learning.algorithms.decider import sufficient_draws

COVER, COLOUR = "vertex-cover-to-threshold-fit", "coloring-to-k-clause-cnf"
SPLIT, SAT = "set-splitting-to-2-term-dnf", "3sat-to-clause-assignment"
C5 = nx.cycle_graph(5)


def random_instances(seed):
    rng = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(6, 0.5, seed)
    yield COVER, problems.VertexCover(graph, 2 + seed % 2)
    yield COLOUR, problems.Coloring(graph, 2 + seed % 2)
    sets = [set(rng.choice(5, 2 + i % 2, replace=False).tolist()) for i in range(3 + 2 * seed)]
    yield SPLIT, problems.SetSplitting(range(5), sets)
    clauses = rng.integers(1, 4, (4 + 4 * seed, 3)) * rng.choice((1, -1), (4 + 4 * seed, 3))
    yield SAT, problems.ThreeSat(3, clauses.tolist())


def test_all_four_source_problems_are_decided():
    seen = set()
    for seed in range(6):
        for name, instance in random_instances(seed):
            decision = decide_via_learner(name, instance, seed=seed)
            assert decision.answer == solve(instance).answer
            assert decision.answer == "no" or instance.is_witness(decision.witness)
            seen.add((name, decision.answer))
    assert len(seen) == 8


def test_a_careless_learner_never_causes_a_wrong_yes():
    rng = np.random.default_rng(0)

    def guess(training):
        return Threshold(rng.choice((-1, 1), 5).tolist() * 2, 1)

    answers = [
        decide_via_learner(COVER, problems.VertexCover(C5, k), guess, rounds=200, draws=1).answer
        for k in (2, 3)
    ]
    assert answers == ["no", "yes"]


def test_draws_are_uniform_with_multiplicity_and_seeded():
    sample = Sample(2, [(0, False), (0, False), (1, True), (2, False)])
    drawn = []
    decider = LearnerDecider(lambda training: drawn.append(training.sample), 1, 4000)
    for seed in (1, 1, 2):
        assert not decider.decide(problems.KTermDnf(sample, 1), seed).accepted
    assert drawn[0] == drawn[1] != drawn[2]
    counts = Counter(drawn[0].examples)
    assert [round(counts[x] / 1000) for x in sample.examples[1:]] == [2, 1, 1]


def test_a_sample_complexity_is_asked_for_an_error_below_one_example():
    asked = []
    decider = LearnerDecider(exact_learner, draws=lambda *given: asked.append(given) or 7.5)
    instance = problems.KTermDnf(Sample(3, [(x, x > 3) for x in range(4)]), 1)
    assert decider.decide(instance).draws == 8
    assert asked == [(3, 1 / 5, 1 / 2)]


def test_best_of_k_keeps_the_fewest_errors():
    goals = iter([3, 1, 2])
    instance = problems.ThresholdFit(Sample(2, [(x, True) for x in range(4)]), 0)
    best = LearnerDecider(lambda _: Threshold([1, 1], next(goals)), 3).decide(instance)
    assert (best.errors, best.hypothesis.threshold, best.accepted) == (1, 1, False)


@pytest.mark.parametrize(("m", "k"), [(2, 0), (9, 0), (6, 1), (8, 3), (5, 4)])
def test_the_default_draws_defeat_every_worse_set_of_errors_half_the_time(m, k):
    counts = np.random.default_rng(0).multinomial(sufficient_draws(m, k), [1 / m] * m, 2000)
    worse = [counts[:, chosen].sum(axis=1) for chosen in combinations(range(m), k + 1)]
    assert (np.min(worse, axis=0) > counts[:, :k].sum(axis=1)).mean() > 0.46  # 3.5 sigma
    assert k or sufficient_draws(m, k) <= ceil(m * log(2 * m))


def test_an_estimator_or_a_file_serves_as_the_learner():
    Path("mine.py").write_text("from reductions.learning import exact_learner as learner\n")
    for learner in (Classifier("3-clause-cnf"), "mine.py", "mine.py:learner"):
        assert decide_via_learner(COLOUR, problems.Coloring(C5, 3), learner).answer == "yes"
    formula = problems.ThreeSat(2, [(1,), (-1, 2)])
    assert decide_via_learner(SAT, formula, Classifier("clause-assignment")).witness == {1: 1, 2: 1}


@pytest.mark.parametrize(
    ("learner", "complaint"),
    [
        (Classifier("3-clause-cnf", method="polynomial"), "not proper"),
        (Classifier("3-clause-cnf"), "3 parts, more than 2"),
        (lambda _: Dnf([]), "not proper"),
        ("nonsense", "a learner is a function"),
    ],
)
def test_unfit_learners_are_refused(learner, complaint):
    with pytest.raises(InputError, match=complaint):
        decide_via_learner(COLOUR, problems.Coloring(C5, 2), learner)


def test_check_at_the_optimum_and_past_it():
    result = check_via_learner(COVER, problems.VertexCover(C5, 0), optimum=True)
    assert result.verdict == "holds"
    assert [(x.source.instance.k, x.answer) for x in result.decisions] == [(3, "yes"), (2, "no")]
    assert len(result.to_json()["source"]["witness"]) == 3
    assert "2^-10" in str(result)


def test_a_missed_yes_or_a_time_out_is_undecided():
    instance = problems.Coloring(C5, 3)
    missed = check_via_learner(COLOUR, instance, lambda _: None)
    assert missed.verdict == "undecided" and "missed a yes" in str(missed)
    assert check_via_learner(COLOUR, instance, timeout=0).verdict == "undecided"
    assert "no bound" in str(check_via_learner(COLOUR, instance.replace(k=2), draws=2))


@pytest.mark.parametrize(("shift", "k", "kind"), [(1, 2, "backward"), (-1, 3, "incomplete")])
def test_a_faulty_reduction_is_violated(shift, k, kind):
    class OffByOne(type(find_reduction(COVER))):
        def construct(self, instance):
            return super().construct(instance).replace(k=instance.k + shift)

    result = check_via_learner(OffByOne, problems.VertexCover(C5, k))
    assert (result.verdict, result.counterexample.kind) == ("violated", kind)
    assert not result
