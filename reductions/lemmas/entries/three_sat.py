"""3-SAT, and assignments as classifiers of clauses."""

from collections.abc import Iterator
from fractions import Fraction

from reductions.catalog.claim import step
from reductions.catalog.entries.three_sat_to_clause_assignment import ThreeSatToClauseAssignment
from reductions.instances.hypotheses import ClauseClassifier
from reductions.instances.problems import ThreeSat
from reductions.lemmas.entries import ESSAY
from reductions.lemmas.entries.subjects import AboutReduction

_ASSIGNMENTS = 32


class ErrorAndSatisfaction(AboutReduction, id="essay-3sat"):
    """Under the uniform distribution on a formula's m clauses, each labelled 1, an assignment has
    error below 1/m iff it satisfies the formula.
    """

    over = ThreeSat
    reduction = ThreeSatToClauseAssignment()
    reference = ESSAY
    exhaustive, listing_limit = 3, 1000
    random, size = 60, 9

    def accepts(self, instance: ThreeSat) -> bool:
        return len(instance.clauses) > 0

    def classifiers(self, instance: ThreeSat) -> Iterator[ClauseClassifier]:
        """All of them if they are few. Else the consistent ones, each with a near miss."""
        shape = self.target.witness_shape
        everything = shape.members(_ASSIGNMENTS)
        yield from everything or ()
        for h in () if everything else self.hypotheses(instance):
            yield from (h, shape.nearby(h, self.rng))

    def error(self, h: ClauseClassifier) -> Fraction:
        examples = self.target.examples
        error = Fraction(sum(h(clause) != label for clause, label in examples), len(examples))
        self.note(error=error)
        return error

    @step(each="witnesses")
    def satisfiable_is_realizable(self, instance: ThreeSat, assignment: dict[int, bool]) -> bool:
        """A satisfying assignment has error 0."""
        return self.error(self.reduction.forward(instance, assignment)) == 0

    @step(each="classifiers")
    def one_miss_costs_enough(self, instance: ThreeSat, h: ClauseClassifier) -> bool:
        """An assignment that misses a clause has error at least 1/m."""
        self.assume(not instance.is_witness(h.assignment))
        return self.error(h) >= Fraction(1, len(instance.clauses))

    @step(each="classifiers")
    def small_error_satisfies(self, instance: ThreeSat, h: ClauseClassifier) -> bool:
        """Error below 1/m means that every clause is satisfied."""
        self.assume(self.error(h) < Fraction(1, len(instance.clauses)))
        return bool(instance.is_witness(self.reduction.backward(instance, h)))
