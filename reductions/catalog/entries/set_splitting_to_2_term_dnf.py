from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import Dnf, Term
from reductions.instances.logic import (
    Truth,
    bit,
    count,
    every,
    has,
    image,
    joined,
    mask,
    not_,
    select,
    size,
)
from reductions.instances.problems import KTermDnf, SetSplitting
from reductions.instances.sample import Sample, point_of, unit_vectors, variable_names


class SetSplittingTo2TermDnf(Reduction, name="set-splitting-to-2-term-dnf"):
    """A set system can be split iff some disjunction of two terms is consistent with the sample.

    Each element has a coordinate. The point with a single zero, at an element, is positive. For
    each set, the point with zeros at its elements is negative.
    """

    source = SetSplitting
    target = KTermDnf
    reference = "Pitt and Valiant (1988); 'Computational Complexity of Binary Classification'"

    @staticmethod
    def overhead(elements: int, sets: int) -> dict[str, int]:
        return {"coordinates": elements, "examples": elements + sets, "k": 2}

    def accepts(self, instance: SetSplitting) -> Truth:
        """Each set has at least two elements."""
        return every(instance.sets, lambda members: size(members) >= 2)

    def construct(self, instance: SetSplitting) -> KTermDnf:
        n = len(instance.elements)
        unit = unit_vectors(instance.elements, more=instance.sets)
        ones = (1 << n) - 1
        examples = joined(
            [(ones ^ point, True) for point in unit.values()],
            image(instance.sets, lambda members: (ones ^ point_of(members, unit), False)),
        )
        return KTermDnf(Sample(n, examples, variable_names(instance.elements)), 2)

    def forward(self, instance: SetSplitting, part: set[Any]) -> Dnf:
        """One term holds the variables of each part."""
        inside = [has(part, element) for element in instance.elements]
        return Dnf([Term(mask(map(not_, inside))), Term(mask(inside))])

    def backward(self, instance: SetSplitting, h: Dnf) -> Any:
        """One part is the elements that the first term leaves out, once it has no negation."""
        first = without_negations(h, len(instance.elements))[0]
        place = {element: i for i, element in enumerate(instance.elements)}
        return select(instance.elements, lambda element: not_(bit(first.positive, place[element])))

    def example(self) -> SetSplitting:
        return SetSplitting([1, 2, 3, 4], [{1, 2, 3}, {1, 4}, {2, 3, 4}])


def without_negations(h: Dnf, n: int) -> list[Term]:
    """Two terms of positive literals that are consistent with the sample if h is.

    A term with one negated literal, ¬xi, accepts at most the positive point with its zero at i, as
    does the term of all the other variables. A term with more accepts no positive point, and nor
    does the term of all the variables, which also stands in for a missing term.
    """
    terms = []
    for term in h.terms:
        negations = count(bit(term.negated, i) for i in range(n))
        none, one = negations == 0, negations == 1
        kept = (
            (bit(term.positive, i) | not_(none)) & not_(one & bit(term.negated, i))
            for i in range(n)
        )
        terms.append(Term(mask(kept)))
    return terms + [Term((1 << n) - 1)] * (2 - len(terms))
