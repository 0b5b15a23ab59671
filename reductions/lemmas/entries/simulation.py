"""The statistical test behind every simulation."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from scipy.special import bdtr, bdtrc

from reductions.catalog.claim import GivenUp
from reductions.lemmas.lemma import Lemma

FALSE_ALARM = 1e-9
"""The chance that one test calls a true bound violated."""
FALSE_PASS = 1e-4
"""The chance that one test passes a bound that is false."""
_FIRST_TRIALS = 32

Trials = Callable[[int], int]
"""Runs so many independent trials, and counts those in which the event happened."""


def exactly(number: float) -> Fraction:
    """0.1 as one tenth."""
    return Fraction(str(number))


class Simulation(Lemma):
    looks = 11
    """The trials double after each look at the count, to 32,768 at the eleventh."""

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(self.rng.getrandbits(64))

    def at_most(self, trials: Trials, probability: float) -> bool:
        """Whether the event's chance is at most the probability."""
        return self._is_rarer(trials, probability, FALSE_PASS, FALSE_ALARM)

    def at_least(self, trials: Trials, probability: float) -> bool:
        return not self._is_rarer(trials, probability, FALSE_ALARM, FALSE_PASS)

    def _is_rarer(self, trials: Trials, probability: float, below: float, above: float) -> bool:
        """Either answer needs an exact one-sided binomial test to reject the other, at its level
        shared equally among the looks. Without a rejection the step is undecided.
        """
        events = done = 0
        for look in range(self.looks):
            events += trials((_FIRST_TRIALS << look) - done)
            done = _FIRST_TRIALS << look
            self.note(failed_trials=f"{events:,} of {done:,}", claimed_rate=f"{probability:.3g}")
            if bdtr(events, done, probability) < below / self.looks:
                return True
            if events and bdtrc(events - 1, done, probability) < above / self.looks:
                return False
        raise GivenUp(f"{events:,} of {done:,} trials is too close to a rate of {probability:.3g}")
