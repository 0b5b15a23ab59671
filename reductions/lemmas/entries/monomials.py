"""The sample error, and Valiant's algorithm for monomials."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from math import ceil, log

import numpy as np

from reductions.catalog.claim import step
from reductions.instances.hypotheses import Term
from reductions.instances.matrices import arrays_of
from reductions.instances.problems import MonomialFit
from reductions.instances.sample import Sample
from reductions.learning.algorithms.elimination import learn_monomial
from reductions.learning.capacity import bounds
from reductions.lemmas.entries import anthony
from reductions.lemmas.entries.simulation import Simulation, exactly
from reductions.lemmas.entries.subjects import (
    AboutSamples,
    AboutSizes,
    Experiment,
    Labelled,
    single_zeros,
    table_of,
)
from reductions.lemmas.lemma import Lemma

_COUNTED_UP_TO = 4


@cache
def monomials(n: int) -> list[Term]:
    """One for each function that a conjunction of literals can be."""
    terms = (Term(*masks) for masks in product(range(1 << n), repeat=2))
    return list({table_of(term, n): term for term in terms}.values())


def ln_monomials(n: int) -> float:
    return log(3**n + 1)


class SampleError(Lemma, id="anthony-2-sample-error"):
    """The share of the examples (x, b) with h(x) ≠ b is the error of h under the uniform
    distribution on the sample.
    """

    over = Labelled
    reference = anthony("section 2.3, as the proof of Theorem 9.1 uses it")
    exhaustive, listing_limit = 2, 200
    random, size, largest = 20, 4, 5

    def accepts(self, instance: Labelled) -> bool:
        return len(instance.sample) > 0 and instance.sample.dimension > 0

    def functions(self, instance: Labelled) -> list[Term]:
        return monomials(instance.sample.dimension)

    def mistakes(self, sample: Sample, h: Term) -> int:
        return sample.errors(h)

    @step(each="functions")
    def errors_agree(self, instance: Labelled, h: Term) -> bool:
        """It equals the mass of the labelled points that h gets wrong, repeats included."""
        sample = instance.sample
        wrong = [(x, not h(x)) for x in range(1 << sample.dimension)]
        error = Fraction(sum(map(sample.examples.count, wrong)), len(sample))
        share = Fraction(self.mistakes(sample, h), len(sample))
        self.note(sample_error=share, true_error=error)
        return share == error


class SampleErrorAsPrinted(SampleError, id="anthony-2-sample-error-as-printed"):
    """The share of the examples (x, b) with h(x) ≠ x is the error of h under the uniform
    distribution on the sample. Only for n = 1 can a value be compared with a point.
    """

    expected, corrected = "violated", "anthony-2-sample-error"

    def accepts(self, instance: Labelled) -> bool:
        return len(instance.sample) > 0 and instance.sample.dimension == 1

    def mistakes(self, sample: Sample, h: Term) -> int:
        return sum(h(x) != x for x, _ in sample.examples)


class ValiantsAlgorithm(AboutSamples, id="anthony-2.4-algorithm"):
    """Deleting each literal that a positive example falsifies gives a consistent monomial,
    whenever there is one.
    """

    reference = anthony("section 2.4")

    @step
    def follows_the_listing(self, instance: Labelled) -> bool:
        """The learner returns what the report's loops do."""
        variables = range(1, instance.sample.dimension + 1)
        literals = {*variables, *(-j for j in variables)}
        for x in instance.sample.points(True):
            literals -= {-j if x >> j - 1 & 1 else j for j in variables}
        return learn_monomial(*arrays_of(instance.sample)) == Term.of(literals)

    @step
    def is_consistent(self, instance: Labelled) -> bool:
        """If a solver finds a consistent monomial, the algorithm's is consistent too."""
        self.assume(self.is_yes(MonomialFit(instance.sample, 0)))
        return bool(instance.sample.agrees_with(learn_monomial(*arrays_of(instance.sample))))


@dataclass
class Distribution:
    name: str
    support: Sample
    masses: list[int]

    def __str__(self) -> str:
        return self.name


class _MonomialLength(Simulation, AboutSizes):
    over = Experiment
    reference = anthony("section 2.4")
    looks = 7

    def examples(self) -> list[Experiment]:
        return [Experiment(100, 0.1, 0.05)]

    def bound(self, n: int, epsilon: float, delta: float) -> float:
        return bounds.realizable_upper_by_size(ln_monomials(n), epsilon, delta)

    def distributions(self, instance: Experiment) -> Iterator[Distribution]:
        n, ones = instance.n, (1 << instance.n) - 1
        points = single_zeros(n)
        name = "uniform on the points with a single zero, all positive"
        yield Distribution(name, Sample(n, [(x, True) for x in points]), [1] * n)
        target = Term(self.rng.getrandbits(n) & self.rng.getrandbits(n))
        rare, whole = (2 * exactly(instance.epsilon)).as_integer_ratio()
        support = Sample(n, [(x, target(x)) for x in (*points, ones)])
        name = f"2ε on the points with a single zero, the rest on all ones; target {target}"
        yield Distribution(name, support, [rare] * n + [n * (whole - rare)])

    @step(each="distributions")
    def sample_suffices(self, instance: Experiment, distribution: Distribution) -> bool:
        """With so many examples, the algorithm's true error is ε or more with chance at most δ."""
        length = ceil(self.bound(instance.n, instance.epsilon, instance.delta))
        rng = self.generator()
        self.note(examples=length)
        rows, labels = arrays_of(distribution.support)
        total = sum(distribution.masses)
        chances, too_much = np.array(distribution.masses) / total, exactly(instance.epsilon) * total
        weighted = list(zip(distribution.support.examples, distribution.masses, strict=True))

        def fails(drawn: np.ndarray) -> bool:
            h = learn_monomial(rows[drawn > 0], labels[drawn > 0])
            return sum(mass for (x, label), mass in weighted if h.value(x) != label) >= too_much

        def failures(trials: int) -> int:
            return sum(map(fails, rng.multinomial(length, chances, trials)))

        return self.at_most(failures, instance.delta)


class MonomialLength(_MonomialLength, id="anthony-2.4"):
    """For Valiant's algorithm on n variables, (1/ε) ln((3^n + 1)/δ) examples suffice."""

    exhaustive, random, size, largest = 6, 20, 60, 2000

    @step
    def count(self, instance: Experiment) -> bool:  # type: ignore[override]
        """There are 3^n + 1 monomial functions."""
        self.assume(instance.n <= _COUNTED_UP_TO)
        return bool(len(monomials(instance.n)) == 3**instance.n + 1)


class MonomialLengthAsPrinted(_MonomialLength, id="anthony-2.4-as-printed"):
    """For Valiant's algorithm on n variables, (1/ε) ln(ln(3^n + 1)/δ) examples suffice."""

    expected, corrected = "violated", "anthony-2.4"
    random, largest = 0, 2000

    def bound(self, n: int, epsilon: float, delta: float) -> float:
        return log(ln_monomials(n) / delta) / epsilon
