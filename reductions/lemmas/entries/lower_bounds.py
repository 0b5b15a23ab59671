"""How many examples are needed.

The target is drawn at random, and the learner is the best one for that draw. If even it fails
with chance δ, then every learner does on some target.
"""

from fractions import Fraction
from itertools import count
from math import ceil, floor
from typing import Annotated

import numpy as np
from scipy.special import bdtr

from reductions.catalog.claim import step
from reductions.instances.hypotheses import Term
from reductions.instances.matrices import arrays_of
from reductions.instances.problem import Problem
from reductions.instances.sample import Sample
from reductions.learning.algorithms.elimination import learn_monomial
from reductions.learning.capacity import bounds
from reductions.lemmas.entries import anthony
from reductions.lemmas.entries.simulation import Simulation, exactly
from reductions.lemmas.entries.subjects import AboutSizes, OneOf, Size
from reductions.lemmas.lemma import Lemma

_SPREAD = 8
"""Erring on every doubtful point costs 8ε, so a learner fails if it errs on one in eight."""
_GRID = 100


class AgnosticDemand(Size):
    epsilon: Annotated[float, OneOf((0.002, 0.015, 0.1, 0.5, 0.9))]
    delta: Annotated[float, OneOf((1e-6, 0.015, 0.05))]


class RealizableDemand(Size):
    epsilon: Annotated[float, OneOf((0.002, 0.03, 0.12, 0.5, 0.74))]
    delta: Annotated[float, OneOf((1e-6, 0.009, 0.3))]


class Accuracy(Problem):
    epsilon: Annotated[float, OneOf((0.1, 0.3, 0.5, 0.7))]
    delta: Annotated[float, OneOf((0.1, 0.01, 0.001))]


class _LowerBound(Simulation, AboutSizes):
    exhaustive, random, size, largest = 12, 60, 100, 1000


class AgnosticLowerBound(_LowerBound, id="anthony-5.3"):
    """Any learner for a class of VC dimension n needs n/(320ε²) examples, for ε and δ below 1/64.
    For δ below 1/4 it needs 2⌊((1 − ε²)/(2ε²)) ln(1/(8δ(1 − 2δ)))⌋.
    """

    over = AgnosticDemand
    reference = anthony("Theorem 5.3")

    @step
    def by_dimension(self, instance: AgnosticDemand) -> bool:
        """With fewer, on n shattered points whose labels differ in chance by 8ε, a majority vote at
        each point fails with chance at least δ.
        """
        n, epsilon, rng = instance.n, instance.epsilon, self.generator()
        self.assume(max(epsilon, instance.delta) < 1 / 64)
        length = ceil(bounds.agnostic_lower_by_dimension(n, epsilon, instance.delta)) - 1
        self.note(examples=length)

        def failures(trials: int) -> int:
            seen = rng.multinomial(length, [1 / n] * n, trials)
            lead = 2 * rng.binomial(seen, (1 + _SPREAD * epsilon) / 2) - seen
            wrong = (lead + rng.random(lead.shape) < 0.5).sum(axis=1)
            return int((wrong * _SPREAD >= n).sum())

        return self.at_least(failures, instance.delta)

    @step
    def by_confidence(self, instance: AgnosticDemand) -> bool:
        """With fewer, on one point whose labels differ in chance by ε, the exact chance that a
        majority vote is wrong is at least δ.
        """
        m = int(bounds.agnostic_lower_by_confidence(2, instance.epsilon, instance.delta)) - 1
        self.assume(m > 0 and instance.n == 1)
        votes = bdtr([m // 2, (m - 1) // 2], m, (1 + instance.epsilon) / 2)
        self.note(examples=m, chance=votes.mean())
        return bool(votes.mean() >= instance.delta)


class RealizableLowerBound(_LowerBound, id="anthony-5.4"):
    """In the realizable case, any learner for a class of VC dimension n + 1 needs n/(32ε) examples,
    for ε below 1/8 and δ below 1/100. With three functions and ε below 3/4, a deterministic one
    needs more than (1/(2ε)) ln(1/δ).
    """

    over = RealizableDemand
    reference = anthony("Theorem 5.4")

    @step
    def by_dimension(self, instance: RealizableDemand) -> bool:
        """With fewer, when n shattered points share a mass of 8ε, guessing at those not seen fails
        with chance at least δ.
        """
        n, epsilon, rng = instance.n, instance.epsilon, self.generator()
        self.assume(epsilon < 1 / 8 and instance.delta < 1 / 100)
        length = ceil(bounds.realizable_lower_by_dimension(n + 1, epsilon, instance.delta)) - 1
        masses = [_SPREAD * epsilon / n] * n + [1 - _SPREAD * epsilon]
        self.note(examples=length)

        def failures(trials: int) -> int:
            unseen = np.sum(rng.multinomial(length, masses, trials)[:, :n] == 0, axis=1)
            return int(np.sum(rng.binomial(unseen, 0.5) * _SPREAD >= n))

        return self.at_least(failures, instance.delta)

    @step
    def by_confidence(self, instance: RealizableDemand) -> bool:
        """With no more, a point of mass ε that tells two targets apart goes unseen with an exact
        chance of at least δ.
        """
        self.assume(instance.n == 1)
        m = floor(bounds.realizable_lower_by_confidence(3, instance.epsilon, instance.delta))
        self.note(examples=m)
        return (1 - exactly(instance.epsilon)) ** m >= exactly(instance.delta)


class SampleComplexity(Lemma, id="anthony-2.1"):
    """Let a learner's sample complexity be the least m0 such that it succeeds whenever m ≥ m0.
    Then that of Valiant's algorithm on the three functions 0, x and ¬x obeys Theorem 5.4.
    """

    over = Accuracy
    reference = anthony("Definitions 2.1 and 7.1, with Theorem 5.4")
    exhaustive, random, largest = 0, 0, 0

    def complexity(self, first_good_length: int) -> int:
        return first_good_length

    def first_good_length(self, epsilon: Fraction, delta: Fraction) -> int:
        """Over all three targets, and masses in steps of 1/100. Seeing both points never fails."""
        risks = []
        for target in (Term(1, 1), Term(1), Term(0, 1)):
            for seen in (0, 1):
                h = learn_monomial(*arrays_of(Sample(1, [(seen, target(seen))])))
                if h(1 - seen) != target(1 - seen):
                    masses = (Fraction(step, _GRID) for step in range(_GRID + 1))
                    risks += [1 - unseen for unseen in masses if unseen >= epsilon]
        return next(m for m in count(1) if max(risks) ** m < delta)

    @step
    def exceeds_lower_bound(self, instance: Accuracy) -> bool:
        """Computed exactly, it is more than (1/(2ε)) ln(1/δ)."""
        good = self.first_good_length(exactly(instance.epsilon), exactly(instance.delta))
        bound = bounds.realizable_lower_by_confidence(3, instance.epsilon, instance.delta)
        self.note(sample_complexity=self.complexity(good), lower_bound=round(bound, 3))
        return self.complexity(good) > bound


class SampleComplexityAsPrinted(SampleComplexity, id="anthony-2.1-as-printed"):
    """Let a learner's sample complexity be the least m0 such that it succeeds whenever m > m0.
    Then that of Valiant's algorithm on the three functions 0, x and ¬x obeys Theorem 5.4.
    """

    reference = anthony("Definition 2.1, with Theorem 5.4")
    expected, corrected = "violated", "anthony-2.1"

    def complexity(self, first_good_length: int) -> int:
        return first_good_length - 1
