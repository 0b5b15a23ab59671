"""How many examples suffice. Each simulation takes the worst way of breaking ties."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import ceil, exp, floor, log, log2

import numpy as np
from scipy.special import bdtr

from reductions.catalog.claim import step
from reductions.learning.algorithms.decider import Round, best_of
from reductions.learning.capacity import bounds
from reductions.lemmas.entries import anthony
from reductions.lemmas.entries.scenarios import Numbers, Scenario, noisy, realizable
from reductions.lemmas.entries.simulation import Simulation, exactly
from reductions.lemmas.entries.subjects import AboutSizes, Experiment

_ROUNDING = 1 + 1e-9
_SAMPLES_EXAMINED = 200


class _Sampled(Simulation, AboutSizes):
    over = Experiment
    exhaustive, random, size, largest = 5, 12, 7, 9

    def scenarios(self, instance: Experiment) -> Iterator[Scenario]:
        return noisy(instance.n, instance.epsilon, self.generator())

    def bound(self, instance: Experiment, scenario: Scenario) -> float:
        raise NotImplementedError

    def length(self, instance: Experiment, scenario: Scenario) -> int:
        length = ceil(self.bound(instance, scenario))
        self.note(examples=length)
        return length


class _UpperBound(_Sampled):
    @step(each="scenarios")
    def sample_suffices(self, instance: Experiment, scenario: Scenario) -> bool:
        """With so many examples, the chance that some function with the least sample error is
        worse than the best by ε is at most δ.
        """
        length, rng = self.length(instance, scenario), self.generator()

        def failures(trials: int) -> int:
            mistakes = scenario.mistakes(length, trials, rng)
            return int(scenario.misleading(mistakes, instance.epsilon).sum())

        return self.at_most(failures, instance.delta)


class _Realizable(_UpperBound):
    def scenarios(self, instance: Experiment) -> Iterator[Scenario]:
        return realizable(instance.n, instance.epsilon, self.generator())


def _strays(scenario: Scenario, mistakes: Numbers, length: int, epsilon: float) -> Numbers:
    """For each sample, whether some function's sample error is ε/2 or more from its true error."""
    gaps = abs(mistakes * scenario.total - scenario.errors * length)
    return np.asarray((gaps >= ceil(exactly(epsilon) / 2 * scenario.total * length)).any(axis=1))


class AgnosticBySize(_UpperBound, id="anthony-2.2"):
    """For any algorithm that minimises the sample error over H, (2/ε²) ln(2|H|/δ) examples
    suffice.
    """

    reference = anthony("Theorem 2.2")

    def bound(self, instance: Experiment, scenario: Scenario) -> float:
        return bounds.agnostic_upper_by_size(scenario.ln_size, instance.epsilon, instance.delta)

    @step(each="scenarios")
    def hoeffding(self, instance: Experiment, scenario: Scenario) -> bool:
        """One function's sample error is ε/2 or more from its true error with chance at most
        2 exp(−ε²m/2), by the binomial distribution itself.
        """
        m = self.rng.randint(1, self.length(instance, scenario))
        half = exactly(instance.epsilon) / 2
        self.note(examples=m)

        def chance_below(rate: Fraction) -> float:
            return float(bdtr(floor((rate - half) * m), m, float(rate))) if rate >= half else 0

        rates = {Fraction(error, scenario.total) for error in scenario.errors.tolist()}
        worst = max(chance_below(rate) + chance_below(1 - rate) for rate in rates)
        return worst <= 2 * exp(-(instance.epsilon**2) * m / 2)

    @step(each="scenarios")
    def union_bound_is_small(self, instance: Experiment, scenario: Scenario) -> bool:
        """At the theorem's length, 2|H| exp(−ε²m/2) is at most δ."""
        each = 2 * exp(-(instance.epsilon**2) * self.length(instance, scenario) / 2)
        return len(scenario.tables) * each <= instance.delta * _ROUNDING

    @step(each="scenarios")
    def all_stay_close(self, instance: Experiment, scenario: Scenario) -> bool:
        """The chance that any function strays so far is at most δ."""
        length, rng = self.length(instance, scenario), self.generator()

        def failures(trials: int) -> int:
            mistakes = scenario.mistakes(length, trials, rng)
            return int(_strays(scenario, mistakes, length, instance.epsilon).sum())

        return self.at_most(failures, instance.delta)

    @step(each="scenarios")
    def close_is_enough(self, instance: Experiment, scenario: Scenario) -> bool:
        """On any sample where none strays, no minimiser is worse than the best by ε."""
        length = 1 + self.length(instance, scenario) // 30
        mistakes = scenario.mistakes(length, _SAMPLES_EXAMINED, self.generator())
        close = mistakes[~_strays(scenario, mistakes, length, instance.epsilon)]
        self.assume(len(close))
        return not scenario.misleading(close, instance.epsilon).any()


class AgnosticProofAsPrinted(AboutSizes, id="anthony-2.2-proof-as-printed"):
    """The proof's condition, m ≥ (2/ε²)(2|H|/δ), is met at the length that the theorem states."""

    over = Experiment
    reference = anthony("proof of Theorem 2.2")
    expected, corrected = "violated", "anthony-2.2"

    def condition(self, functions: int, epsilon: float, delta: float) -> float:
        return 2 / epsilon**2 * (2 * functions / delta)

    @step
    def condition_is_met(self, instance: Experiment) -> bool:
        """For a class of 2^n functions, the theorem's length is at least the proof's."""
        accuracy = instance.epsilon, instance.delta
        stated = ceil(bounds.agnostic_upper_by_size(instance.n * log(2), *accuracy))
        needed = self.condition(1 << instance.n, *accuracy)
        self.note(length_in_theorem=stated, length_in_proof=round(needed))
        return stated >= needed


class RealizableBySize(_Realizable, id="anthony-2.3"):
    """If the target is in H, (1/ε) ln(|H|/δ) examples suffice for any consistent algorithm."""

    reference = anthony("Theorem 2.3")

    def bound(self, instance: Experiment, scenario: Scenario) -> float:
        return bounds.realizable_upper_by_size(scenario.ln_size, instance.epsilon, instance.delta)

    @step(each="scenarios")
    def bad_functions_die(self, instance: Experiment, scenario: Scenario) -> bool:
        """The exact chances that each function of error ε or more stays consistent add up to at
        most δ.
        """
        errors = scenario.errors[scenario.bad(instance.epsilon)].tolist()
        length, total = self.length(instance, scenario), scenario.total
        survivors = Fraction(sum((total - error) ** length for error in errors), total**length)
        return survivors <= exactly(instance.delta)


class AgnosticByDimension(_UpperBound, id="anthony-5.1"):
    """For any algorithm that minimises the sample error over a class of VC dimension d,
    (64/ε²)(2d ln(12/ε) + ln(4/δ)) examples suffice.
    """

    reference = anthony("Theorem 5.1")

    def bound(self, instance: Experiment, scenario: Scenario) -> float:
        accuracy = instance.epsilon, instance.delta
        return bounds.agnostic_upper_by_dimension(scenario.dimension, *accuracy)


class RealizableByDimension(_Realizable, id="anthony-5.2"):
    """If the target is in a class of VC dimension d, (4/ε)(d ln(12/ε) + ln(2/δ)) examples suffice
    for any consistent algorithm.
    """

    reference = anthony("Theorem 5.2")

    def bound(self, instance: Experiment, scenario: Scenario) -> float:
        accuracy = instance.epsilon, instance.delta
        return bounds.realizable_upper_by_dimension(scenario.dimension, *accuracy)


class BestOfRuns(_Sampled, id="anthony-8.2"):
    """An algorithm that minimises the sample error only half of the time is a PAC learner, if the
    best of log2(2/δ) runs is kept.
    """

    reference = anthony("Definition 8.1 and Theorem 8.2")

    def bound(self, instance: Experiment, scenario: Scenario) -> float:
        accuracy = instance.epsilon, instance.delta / 2
        return bounds.agnostic_upper_by_dimension(scenario.dimension, *accuracy)

    def runs(self, delta: float) -> int:
        return ceil(log2(2 / delta))

    @step
    def best_of_k(self, instance: Experiment) -> bool:
        """Over all outcomes of n runs, the best is not minimal in a share of (1/2)^n."""
        runs = [Round(1, 1, f"{errors} errors", errors, False) for errors in (1, 2)]
        return sum(best_of(list(x)).errors != 1 for x in product(runs, repeat=instance.n)) == 1

    @step(each="scenarios")
    def learner_is_pac(self, instance: Experiment, scenario: Scenario) -> bool:
        """Even if each other run gives the worst function, the one that is kept is worse than the
        best by ε with chance at most δ.
        """
        length, rng = self.length(instance, scenario), self.generator()
        bad, runs = scenario.bad(instance.epsilon), self.runs(instance.delta)

        def failures(trials: int) -> int:
            mistakes = scenario.mistakes(length, trials, rng)
            minimiser = (2 * mistakes - bad).argmin(axis=1, keepdims=True)
            outputs = np.where(
                rng.random((trials, runs)) < 0.5, minimiser, scenario.errors.argmax()
            )
            kept = np.take_along_axis(mistakes, outputs, axis=1).argmin(axis=1)
            return int(bad[outputs[np.arange(trials), kept]].sum())

        return self.at_most(failures, instance.delta)
