"""Set splitting, and formulas of two terms or two clauses."""

from typing import Any

from reductions.catalog.claim import step
from reductions.catalog.entries import set_splitting_to_2_term_dnf as construction
from reductions.catalog.entries.set_splitting_to_2_clause_cnf import SetSplittingTo2ClauseCnf
from reductions.instances.hypotheses import Cnf, Dnf, Term
from reductions.instances.problems import SetSplitting
from reductions.lemmas.entries import ESSAY, anthony
from reductions.lemmas.entries.subjects import AboutReduction


class _AboutSplitting(AboutReduction):
    over = SetSplitting
    listing_limit = 600
    random, size = 100, 8

    @step(each="hypotheses")
    def formula_gives_split(self, instance: SetSplitting, h: Cnf | Dnf) -> bool:
        """The two parts read from a consistent formula split every set."""
        part = self.reduction.backward(instance, h)
        self.note(part=part)
        return bool(instance.is_witness(part))


class SplitsAndTwoClauses(_AboutSplitting, id="anthony-11-two-clauses"):
    """Sets of two or more elements can be split iff some conjunction of two clauses is consistent
    with their sample, so consistency stays NP-hard at k = 2.
    """

    reduction = SetSplittingTo2ClauseCnf()
    reference = anthony("remarks after Lemma 11.3")

    @step(each="witnesses")
    def split_gives_formula(self, instance: SetSplitting, part: set[Any]) -> bool:
        """A clause for each part of a split makes a consistent formula."""
        return bool(self.target.is_witness(self.reduction.forward(instance, part)))


class SplitsAndTwoTerms(_AboutSplitting, id="essay-set-splitting"):
    """Sets of two or more elements can be split iff some disjunction of two terms is consistent
    with their sample.
    """

    reduction = construction.SetSplittingTo2TermDnf()
    reference = ESSAY

    def terms(self, instance: SetSplitting) -> list[Term]:
        """Those of consistent formulas, and some with negated literals."""
        n, bits = len(instance.elements), self.rng.getrandbits
        untidy = [Term(bits(n) & bits(n), negated) for negated in (bits(n), 1 << n >> 1)]
        return [*untidy, *(term for h in self.hypotheses(instance) for term in h.terms)]

    @step(each="witnesses")
    def split_accepts_positives(self, instance: SetSplitting, part: set[Any]) -> bool:
        """With a term for each part of a split, one of the two accepts each positive point."""
        h = self.reduction.forward(instance, part)
        return len(h.terms) == 2 and all(map(h, self.target.sample.points(True)))

    @step(each="witnesses")
    def split_rejects_negatives(self, instance: SetSplitting, part: set[Any]) -> bool:
        """Both terms reject the point of each set."""
        return not any(
            map(self.reduction.forward(instance, part), self.target.sample.points(False))
        )

    @step(each="terms")
    def negations_accept_little(self, instance: SetSplitting, term: Term) -> bool:
        """A term with ¬xi accepts no positive point but the one with its zero at i. With two
        negated literals it accepts none.
        """
        self.assume(term.negated)
        ones = (1 << len(instance.elements)) - 1
        return all(x == ones ^ term.negated for x in self.target.sample.points(True) if term(x))

    @step(each="hypotheses")
    def negations_can_go(self, instance: SetSplitting, h: Dnf) -> bool:
        """Removing the negated literals of a consistent formula keeps it consistent."""
        self.assume(any(term.negated for term in h.terms))
        tidy = Dnf(construction.without_negations(h, len(instance.elements)))
        self.note(without_negations=tidy.formula(self.target.sample.names))
        return not any(term.negated for term in tidy.terms) and bool(self.target.is_witness(tidy))

    @step(each="hypotheses")
    def terms_share_nothing(self, instance: SetSplitting, h: Dnf) -> bool:
        """After that no variable is in both terms, so the two parts are well defined."""
        first, second = construction.without_negations(h, len(instance.elements))
        return not first.positive & second.positive


class SplitsWithSingletons(AboutReduction, id="essay-set-splitting-singletons"):
    """The same equivalence holds when sets of one element are allowed."""

    over = SetSplitting
    reduction = SplitsAndTwoTerms.reduction
    reference = ESSAY
    listing_limit = 600

    def accepts(self, instance: SetSplitting) -> bool:
        return all(instance.sets)


class SplitsWithEmptySet(SplitsWithSingletons, id="essay-set-splitting-empty-set"):
    """The same equivalence holds when the empty set is allowed."""

    expected, corrected = "violated", "essay-set-splitting-singletons"
    exhaustive, random = 3, 0

    def accepts(self, instance: SetSplitting) -> bool:
        return len(instance.elements) > 0
