"""What can be learned in polynomial time, properly or not."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, ClassVar

from reductions.catalog.claim import step
from reductions.instances.hypotheses import (
    Clause,
    ClauseClassifier,
    Cnf,
    Dnf,
    Hypothesis,
    Term,
    Threshold,
)
from reductions.instances.matrices import arrays_of
from reductions.instances.problems import ClauseAssignment, KClauseCnf
from reductions.instances.sample import Sample
from reductions.learning.algorithms.elimination import learn_clause, learn_k_cnf, learn_k_dnf
from reductions.learning.algorithms.linear import learn_threshold
from reductions.learning.algorithms.majority import learn_majority_table
from reductions.lemmas.entries import ESSAY, anthony
from reductions.lemmas.entries.subjects import AboutSamples, Cube, Labelled, NormalForm
from reductions.lemmas.lemma import Lemma

_TARGETS = 8
_ASSIGNMENTS_UP_TO = 256


def _labelled_by(h: Hypothesis, n: int, length: int, lemma: Lemma) -> Sample:
    points = [lemma.rng.getrandbits(n) for _ in range(length)]
    sample = Sample(n, [(x, h.value(x)) for x in points])
    lemma.note(sample=sample)
    return sample


class RealizableThresholds(Lemma, id="anthony-11-linear-programming"):
    """If a threshold function labels the sample, linear programming finds a consistent one."""

    over = Cube
    reference = anthony("section 11.1")
    exhaustive, random, size, largest = 6, 12, 16, 100

    def targets(self, instance: Cube) -> Iterator[Threshold]:
        """Weights of very different sizes leave a narrow margin."""
        for _ in range(_TARGETS):
            scales = (1 << self.rng.randrange(2 * instance.n) for _ in range(instance.n))
            weights = [self.rng.randint(-scale, scale) for scale in scales]
            yield Threshold(weights, sum(weights) // 2)

    @step(each="targets")
    def finds_weights(self, instance: Cube, target: Threshold) -> bool:
        """The weights found get every example right, in exact arithmetic."""
        sample = _labelled_by(target, instance.n, 5 * instance.n + 1, self)
        h = learn_threshold(sample)
        return h is not None and bool(sample.agrees_with(h))


class OneClause(AboutSamples, id="anthony-11-one-clause"):
    """For k = 1 consistency is easy: the dual of Valiant's algorithm gives a consistent clause,
    whenever there is one.
    """

    reference = anthony("remarks after Lemma 11.3")

    @step
    def keeps_safe_literals(self, instance: Labelled) -> bool:
        """Its clause holds just the literals that are false on every negative example."""
        n, negatives = instance.sample.dimension, instance.sample.points(False)
        safe = [x for x in range(-n, n + 1) if x and not any(map(Clause.of([x]), negatives))]
        return learn_clause(*arrays_of(instance.sample)) == Clause.of(safe)

    @step
    def decides(self, instance: Labelled) -> bool:
        """That clause is consistent iff a solver finds a consistent formula of one clause."""
        sample = instance.sample
        consistent = bool(sample.agrees_with(learn_clause(*arrays_of(sample))))
        return consistent == self.is_yes(KClauseCnf(sample, 1))


class _Rewriting(Lemma):
    """A formula of k parts, multiplied out into the other normal form."""

    over = NormalForm
    exhaustive, listing_limit = 3, 200
    random, size, largest = 80, 7, 12
    given: ClassVar[tuple[Any, Any]]
    other: ClassVar[tuple[Any, Any]]

    def accepts(self, instance: NormalForm) -> bool:
        return instance.variables > 0

    def learn(self, sample: Sample, k: int) -> Any:
        raise NotImplementedError

    def formula(self, instance: NormalForm) -> Any:
        form, part = self.given
        return form(map(part.of, instance.parts))

    def rewritten(self, instance: NormalForm) -> Any:
        form, part = self.other
        return form(map(part.of, product(*instance.parts)))

    def sample(self, instance: NormalForm) -> Sample:
        n = instance.variables
        return _labelled_by(self.formula(instance), n, self.rng.randint(1, 8 * n), self)

    @step
    def is_equivalent(self, instance: NormalForm) -> bool:
        """Taking one literal from each part, in every way, gives the same function."""
        h, rewritten = self.formula(instance), self.rewritten(instance)
        self.note(formula=h, rewritten=rewritten)
        return all(h.value(x) == rewritten.value(x) for x in range(1 << instance.variables))

    @step
    def parts_are_short(self, instance: NormalForm) -> bool:
        """Each new part has at most k literals."""
        return all(len(x.literals) <= len(instance.parts) for x in self.rewritten(instance).parts)

    @step
    def elimination_fits(self, instance: NormalForm) -> bool:
        """On a sample that the formula labels, elimination gives a consistent formula whose parts
        have at most k literals.
        """
        sample, k = self.sample(instance), len(instance.parts)
        h = self.learn(sample, k)
        self.note(learned=h)
        return bool(sample.agrees_with(h)) and all(len(x.literals) <= k for x in h.parts)


class CnfToDnf(_Rewriting, id="anthony-11-cnf-to-dnf"):
    """A conjunction of k clauses is a k-DNF, so the learner for k-DNF learns it improperly."""

    reference = anthony("remarks after Lemma 11.3")
    given, other = (Cnf, Clause), (Dnf, Term)

    def learn(self, sample: Sample, k: int) -> Dnf:
        return learn_k_dnf(*arrays_of(sample), k)


class DnfToCnf(_Rewriting, id="essay-dnf-to-cnf"):
    """A disjunction of k terms is a k-CNF, so the learner for k-CNF learns it improperly."""

    reference = ESSAY
    given, other = (Dnf, Term), (Cnf, Clause)

    def learn(self, sample: Sample, k: int) -> Cnf:
        return learn_k_cnf(*arrays_of(sample), k)

    @step
    def negatives_falsify_a_clause(self, instance: NormalForm) -> bool:
        """Of the at most (2n + 1)^k short clauses, keep those that hold on every positive example.
        Each negative example falsifies one of them.
        """
        sample, n, k = self.sample(instance), instance.variables, len(instance.parts)
        literals, positives = [x for x in range(-n, n + 1) if x], sample.points(True)
        short = [Clause.of(x) for width in range(k + 1) for x in combinations(literals, width)]
        kept = Cnf([clause for clause in short if all(map(clause.value, positives))])
        return len(short) <= (2 * n + 1) ** k and not any(map(kept.value, sample.points(False)))


class MajorityTable(Lemma, id="essay-majority"):
    """Giving each clause its commoner label minimises the sample error over all functions of
    clauses. So by Theorem 2.2 it learns assignments, improperly and agnostically.
    """

    over = ClauseAssignment
    reference = ESSAY
    exhaustive, listing_limit = 2, 900
    random, size = 60, 5

    def samples(self, instance: ClauseAssignment) -> Iterator[list[Any]]:
        """The examples, and draws from them with noisy labels. Repeated literals count once."""
        examples = [(tuple(sorted(set(clause))), label) for clause, label in instance.examples]
        yield examples
        drawn = self.rng.choices(examples, k=4 * len(examples))
        yield [(clause, label ^ (self.rng.random() < 0.3)) for clause, label in drawn]

    def errors(self, h: Hypothesis, examples: list[Any]) -> int:
        return sum(h.value(clause) != label for clause, label in examples)

    @step(each="samples")
    def minimises(self, instance: ClauseAssignment, examples: list[Any]) -> bool:
        """It errs only on the rarer label of each clause, as every function must."""
        copies = Counter(examples)
        unavoidable = sum(min(copies[x, True], copies[x, False]) for x in dict(examples))
        return self.errors(learn_majority_table(examples), examples) == unavoidable

    @step(each="samples")
    def beats_assignments(self, instance: ClauseAssignment, examples: list[Any]) -> bool:
        """No assignment makes fewer errors."""
        assignments: Iterator[ClauseClassifier] | None
        assignments = instance.witness_shape.members(_ASSIGNMENTS_UP_TO)
        self.assume(assignments)
        fewest = min(self.errors(h, examples) for h in assignments or ())
        return self.errors(learn_majority_table(examples), examples) <= fewest
