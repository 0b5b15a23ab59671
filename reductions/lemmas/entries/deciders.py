"""From a learner to an algorithm that fits, or decides, a given sample."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import ceil, log
from typing import Any, ClassVar

import numpy as np

from reductions.catalog.claim import step
from reductions.catalog.entries.set_splitting_to_2_term_dnf import SetSplittingTo2TermDnf
from reductions.catalog.entries.three_sat_to_clause_assignment import ThreeSatToClauseAssignment
from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import Term
from reductions.instances.matrices import arrays_of
from reductions.instances.problems import MonomialFit, SetSplitting, ThreeSat
from reductions.instances.sample import Sample
from reductions.learning.algorithms.decider import Learner, LearnerDecider, examples_of
from reductions.learning.algorithms.elimination import learn_monomial
from reductions.learning.algorithms.exact import exact_learner
from reductions.learning.capacity import bounds
from reductions.lemmas.entries import ESSAY, anthony
from reductions.lemmas.entries.monomials import ln_monomials, monomials
from reductions.lemmas.entries.simulation import Simulation
from reductions.lemmas.entries.subjects import AboutSamples, Labelled, Masses, single_zeros
from reductions.lemmas.lemma import Lemma

_ROUNDS_ON_A_NO = 4


def least_helpful_minimiser(sample: Sample) -> Learner:
    """Of the monomials that are best on the draws, it returns the worst on the whole sample."""
    worst_first = sorted(monomials(sample.dimension), key=sample.errors, reverse=True)
    different = list(dict.fromkeys(sample.examples))
    loss = np.array([[h.value(x) != label for x, label in different] for h in worst_first])

    def learner(training: MonomialFit) -> Term:
        copies = Counter(training.sample.examples)
        return worst_first[int((loss @ [copies[example] for example in different]).argmin())]

    return learner


def _rare_negatives(n: int, length: int) -> Sample:
    """Each negative example is the only reason to keep its variable."""
    return Sample(n, [(x, False) for x in single_zeros(n)] + [((1 << n) - 1, True)] * (length - n))


class _Rounds(Simulation):
    looks = 6

    def misses(self, decider: LearnerDecider, target: Any, rounds: int) -> int:
        seeds = (self.rng.getrandbits(64) for _ in range(rounds))
        return sum(not decider.decide(target, seed).accepted for seed in seeds)

    def often_accepts(self, learner: Learner, draws: int, target: Any, delta: float) -> bool:
        self.note(draws=draws)
        decider = LearnerDecider(learner, 1, draws)
        return self.at_most(lambda rounds: self.misses(decider, target, rounds), delta)


def _agnostic_length(sample: Sample, epsilon: float, delta: float) -> int:
    return ceil(bounds.agnostic_upper_by_size(ln_monomials(sample.dimension), epsilon, delta))


class LearnerMinimises(_Rounds, id="anthony-9.1"):
    """Given draws from a sample of m examples, enough for ε = 1/m and δ = 1/2, a PAC learner
    minimises the error on that sample with chance at least 1/2.
    """

    over = Labelled
    reference = anthony("Theorem 9.1")
    exhaustive, listing_limit = 2, 100
    random, size, largest = 20, 4, 5

    def accepts(self, instance: Labelled) -> bool:
        return len(instance.sample) > 1 and instance.sample.dimension > 0

    def examples(self) -> list[Labelled]:
        return [Labelled(_rare_negatives(4, 60))]

    def draws(self, sample: Sample) -> int:
        return _agnostic_length(sample, epsilon=1 / len(sample), delta=1 / 2)

    @step
    def often_minimises(self, instance: Labelled) -> bool:
        """So it is for the least helpful minimiser over monomials, at Theorem 2.2's length."""
        sample = instance.sample
        best = MonomialFit(sample, min(map(sample.errors, monomials(sample.dimension))))
        return self.often_accepts(least_helpful_minimiser(sample), self.draws(sample), best, 1 / 2)


class LearnerMinimisesAsPrinted(LearnerMinimises, id="anthony-9.1-as-printed"):
    """Given draws from a sample of m examples, enough for δ = 1/m and ε = 1/2, a PAC learner
    minimises the error on that sample with chance at least 1/2.
    """

    reference = anthony("proof of Theorem 9.1, with the order of arguments in Definition 7.2")
    expected, corrected = "violated", "anthony-9.1"
    looks = 4

    def draws(self, sample: Sample) -> int:
        return _agnostic_length(sample, delta=1 / len(sample), epsilon=1 / 2)


class NearIsBest(Lemma, id="anthony-9.1-masses"):
    """If every mass is a multiple of 1/m, a function whose error is less than the best plus 1/m
    is the best.
    """

    over = Masses
    reference = anthony("proof of Theorem 9.1")
    largest = 16

    def accepts(self, instance: Masses) -> bool:
        return len(instance.masses) > 0

    def m(self, masses: tuple[int, ...]) -> int:
        return sum(masses)

    @step
    def no_near_miss(self, instance: Masses) -> bool:
        """No function's error lies strictly between the two."""
        masses, m = instance.masses, self.m(instance.masses)
        by_point = zip(masses[::2], (*masses[1::2], 0), strict=False)
        errors = sorted({Fraction(sum(wrong), sum(masses)) for wrong in product(*by_point)})
        self.note(m=m, errors=errors)
        return not any(errors[0] < error < errors[0] + Fraction(1, m) for error in errors)


class NearIsBestAsPrinted(NearIsBest, id="anthony-9.1-masses-as-printed"):
    """If no mass is less than 1/m, a function whose error is less than the best plus 1/m is the
    best.
    """

    expected, corrected = "violated", "anthony-9.1-masses"

    def m(self, masses: tuple[int, ...]) -> int:
        return ceil(Fraction(sum(masses), min(masses)))


class ConsistencyIsFitting(AboutSamples, id="anthony-10-fit"):
    """Consistency is a case of fitting, where the bound k is between 0 and m."""

    reference = anthony("section 10")
    least = 0

    def accepts(self, instance: Labelled) -> bool:
        return super().accepts(instance) and len(instance.sample) > 0

    @step
    def some_bound_agrees(self, instance: Labelled) -> bool:
        """For monomials, some such k gives fitting the answer that consistency has."""
        sample = instance.sample
        consistent = sample.agrees_with(learn_monomial(*arrays_of(sample)))
        self.note(consistent=consistent)
        allowed = range(self.least, len(sample) + 1)
        return any(self.is_yes(MonomialFit(sample, k)) == consistent for k in allowed)


class ConsistencyIsFittingAsPrinted(ConsistencyIsFitting, id="anthony-10-fit-as-printed"):
    """Consistency is a case of fitting, where the bound k is between 1 and m."""

    expected, corrected = "violated", "anthony-10-fit"
    least = 1


class _Decides(_Rounds):
    delta: ClassVar[float] = 1 / 2

    def target(self, instance: Any) -> Any:
        """The sample to learn from, as an instance of fitting or of consistency."""
        return instance

    def learner(self, target: Any) -> Learner:
        return exact_learner

    def draws(self, target: Any) -> int:
        raise NotImplementedError

    def learners(self, instance: Any) -> Iterator[Learner]:
        """The true learner, and one that returns a random neighbour of its answer."""
        target = self.target(instance)
        learner = self.learner(target)

        def careless(training: Any) -> Any:
            h = learner(training)
            return h and target.witness_shape.nearby(h, self.rng)

        yield from (learner, careless)

    @step
    def often_says_yes(self, instance: Any) -> bool:
        """On a yes-instance, one round of drawing, learning and checking misses with chance at
        most δ.
        """
        self.assume(self.is_yes(instance))
        target = self.target(instance)
        return self.often_accepts(self.learner(target), self.draws(target), target, self.delta)

    @step
    def never_says_yes_wrongly(self, instance: Any) -> bool:
        """On a no-instance every round says no, even with a careless learner or too few draws."""
        self.assume(not self.is_yes(instance))
        target = self.target(instance)
        deciders = (
            LearnerDecider(learner, _ROUNDS_ON_A_NO, draws)
            for learner in self.learners(instance)
            for draws in (1, len(examples_of(target)), self.draws(target))
        )
        return all(self.misses(decider, target, 1) for decider in deciders)


class LearnerDecidesFitting(_Decides, id="anthony-10.1"):
    """A PAC learner decides fitting: it says yes to a yes-instance with chance at least 1/2, and
    never to a no-instance. Here the class is the monomials.
    """

    over = MonomialFit
    reference = anthony("Theorem 10.1")
    exhaustive, listing_limit = 2, 50
    random, size, largest = 30, 4, 5

    def accepts(self, instance: MonomialFit) -> bool:
        return len(instance.sample) > 1 and instance.sample.dimension > 0

    def examples(self) -> list[MonomialFit]:
        sample = _rare_negatives(4, 12)
        contradicted = Sample(4, [*sample.examples, (15, False), (15, False)])
        return [MonomialFit(sample, 0), *(MonomialFit(contradicted, k) for k in (1, 2))]

    def learner(self, target: MonomialFit) -> Learner:
        return least_helpful_minimiser(target.sample)

    def draws(self, target: MonomialFit) -> int:
        return _agnostic_length(target.sample, 1 / len(target.sample), self.delta)


class _DecidesConsistency(_Decides):
    def ln_size(self, target: Any) -> float:
        raise NotImplementedError

    def draws(self, target: Any) -> int:
        epsilon = 1 / (len(examples_of(target)) + 1)
        return ceil(bounds.realizable_upper_by_size(self.ln_size(target), epsilon, self.delta))


class LearnerDecidesConsistency(_DecidesConsistency, id="anthony-10.2"):
    """A learner for the realizable case decides consistency in the same way. Here it is Valiant's
    algorithm.
    """

    over = MonomialFit
    reference = anthony("Theorem 10.2")
    exhaustive, listing_limit = 2, 200
    random, size = 200, 6

    def accepts(self, instance: MonomialFit) -> bool:
        return instance.k == 0 and len(instance.sample) > 0 and instance.sample.dimension > 0

    def examples(self) -> Iterator[MonomialFit]:
        """Every positive example has to be drawn."""
        for n in (5, 20, 40):
            yield MonomialFit(Sample(n, [(x, True) for x in single_zeros(n)]), 0)

    def learner(self, target: MonomialFit) -> Learner:
        return lambda training: learn_monomial(*arrays_of(training.sample))

    def ln_size(self, target: MonomialFit) -> float:
        return ln_monomials(target.sample.dimension)


class _DecidesSource(_DecidesConsistency):
    reduction: ClassVar[Reduction]
    reference = ESSAY
    delta = 1 / 3
    largest = 20

    def target(self, instance: Any) -> Any:
        return self.reduction.construct(instance)

    def accepts(self, instance: Any) -> bool:
        return bool(self.reduction.accepts(instance) and examples_of(self.target(instance)))


class LearnerDecidesSplitting(_DecidesSource, id="essay-learner-splits"):
    """A proper learner for 2-term DNF, run with ε < 1/m and δ = 1/3, decides set splitting: it
    says yes to a yes-instance with chance at least 2/3, and never to a no-instance.
    """

    over = SetSplitting
    reduction = SetSplittingTo2TermDnf()
    exhaustive, listing_limit = 3, 60
    random, size = 40, 7

    def examples(self) -> list[SetSplitting]:
        """The Fano plane cannot be split, but it can without any one of its lines."""
        lines = [{i, (i + 1) % 7, (i + 3) % 7} for i in range(7)]
        return [SetSplitting(7, lines), SetSplitting(7, lines[1:])]

    def ln_size(self, target: Any) -> float:
        return 2 * ln_monomials(target.sample.dimension)


class LearnerDecidesSat(_DecidesSource, id="essay-learner-satisfies"):
    """A proper learner for assignments, run with ε < 1/m and δ = 1/3, decides 3-SAT: it says yes to
    a satisfiable formula with chance at least 2/3, and never to another.
    """

    over = ThreeSat
    reduction = ThreeSatToClauseAssignment()
    exhaustive, listing_limit = 1, 60
    random, size = 30, 7

    def ln_size(self, target: Any) -> float:
        return float(target.variables * log(2))
