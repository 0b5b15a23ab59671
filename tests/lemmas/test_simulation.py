"""The statistical test and the exact errors, against direct calculation."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from reductions.lemmas import check_lemmas, step
from reductions.lemmas.entries.scenarios import Scenario, noisy, realizable
from reductions.lemmas.entries.simulation import Simulation
from reductions.lemmas.entries.subjects import Cube


@pytest.mark.parametrize(
    ("side", "rate", "verdict"),
    [
        ("at_most", 0, "holds"),
        ("at_most", 0.08, "holds"),
        ("at_most", 0.1, "undecided"),
        ("at_most", 0.125, "violated"),
        ("at_least", 0.075, "violated"),
        ("at_least", 0.1, "undecided"),
        ("at_least", 0.12, "holds"),
    ],
)
def test_coin_of_known_bias_against_a_rate_of_one_tenth(side, rate, verdict):
    class Coin(Simulation):
        over, exhaustive, random = Cube, 2, 30

        @step
        def claim(self, instance):
            rng = self.generator()
            return getattr(self, side)(lambda trials: int(rng.binomial(trials, rate)), 0.1)

    assert check_lemmas(Coin, jobs=1).verdict == verdict


@pytest.mark.parametrize(("family", "n"), list(product((noisy, realizable), (1, 4))))
def test_true_errors_match_the_definition(family, n):
    for scenario in family(n, 0.25, np.random.default_rng(n)):
        masses = scenario.masses
        errors = [
            Fraction(
                sum(both[1 - (table >> x & 1)] for x, both in enumerate(masses)),
                sum(map(sum, masses)),
            )
            for table in scenario.tables
        ]
        assert [Fraction(int(x), scenario.total) for x in scenario.errors] == errors
        assert list(scenario.bad(0.25)) == [x >= min(errors) + Fraction(1, 4) for x in errors]
        assert (min(errors) == 0) == (family is realizable)


def test_simulated_failures_match_the_exact_chance():
    scenario = Scenario("one rival", [0, 1], [(1, 0), (9, 0)])
    mistakes = scenario.mistakes(10, 40_000, np.random.default_rng(0))
    assert scenario.misleading(mistakes, 0.1).mean() == pytest.approx(0.9**10, abs=0.01)
