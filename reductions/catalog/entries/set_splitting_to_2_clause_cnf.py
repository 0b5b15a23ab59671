from typing import Any

from reductions.catalog.entries.set_splitting_to_2_term_dnf import SetSplittingTo2TermDnf
from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import Clause, Cnf, Dnf, Term
from reductions.instances.logic import Truth, every, has, image, joined, mask, not_, size
from reductions.instances.problems import KClauseCnf, SetSplitting
from reductions.instances.sample import Sample, point_of, unit_vectors, variable_names


class SetSplittingTo2ClauseCnf(Reduction, name="set-splitting-to-2-clause-cnf"):
    """A set system can be split iff some conjunction of two clauses is consistent with the sample.

    Each element has a coordinate. The point with a single one, at an element, is negative. For
    each set, the point with ones at its elements is positive.
    """

    source = SetSplitting
    target = KClauseCnf
    reference = "Pitt and Valiant (1988), by De Morgan's laws"

    @staticmethod
    def overhead(elements: int, sets: int) -> dict[str, int]:
        return {"coordinates": elements, "examples": elements + sets, "k": 2}

    def accepts(self, instance: SetSplitting) -> Truth:
        """Each set has at least two elements."""
        return every(instance.sets, lambda members: size(members) >= 2)

    def construct(self, instance: SetSplitting) -> KClauseCnf:
        unit = unit_vectors(instance.elements, more=instance.sets)
        examples = joined(
            [(point, False) for point in unit.values()],
            image(instance.sets, lambda members: (point_of(members, unit), True)),
        )
        return KClauseCnf(Sample(len(unit), examples, variable_names(instance.elements)), 2)

    def forward(self, instance: SetSplitting, part: set[Any]) -> Cnf:
        """One clause holds the variables of each part."""
        inside = [has(part, element) for element in instance.elements]
        return Cnf([Clause(mask(map(not_, inside))), Clause(mask(inside))])

    def backward(self, instance: SetSplitting, h: Cnf) -> Any:
        """Swapping ∧ and ∨ gives a formula that fits the sample of set-splitting-to-2-term-dnf."""
        dual = Dnf([Term(clause.positive, clause.negated) for clause in h.clauses])
        return SetSplittingTo2TermDnf().backward(instance, dual)

    def example(self) -> SetSplitting:
        return SetSplittingTo2TermDnf().example()
