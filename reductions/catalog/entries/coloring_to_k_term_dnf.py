from typing import Any

from reductions.catalog.entries.coloring_to_k_clause_cnf import ColoringToKClauseCnf
from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import Clause, Cnf, Dnf, Term
from reductions.instances.logic import image
from reductions.instances.problems import Coloring, KTermDnf
from reductions.instances.sample import Sample

DUAL = ColoringToKClauseCnf()


class ColoringToKTermDnf(Reduction):
    """A graph is k-colourable iff some disjunction of at most k terms is consistent with the
    sample.

    Each vertex has a coordinate. The point with a single zero, at a vertex, is positive. For each
    edge, the point with zeros at its two ends is negative. This is the sample of
    coloring-to-k-clause-cnf with every bit and label flipped, which swaps ∧ and ∨.
    """

    source = Coloring
    target = KTermDnf
    reference = "Pitt and Valiant (1988); Kearns and Vazirani (1994), section 1.4"

    @staticmethod
    def overhead(vertices: int, edges: int, k: int) -> dict[str, int]:
        return {"coordinates": vertices, "examples": vertices + edges, "k": k}

    def construct(self, instance: Coloring) -> KTermDnf:
        dual = DUAL.construct(instance).sample
        ones = (1 << dual.dimension) - 1
        examples = image(dual.examples, lambda point, label: (ones ^ point, not label))
        return KTermDnf(Sample(dual.dimension, examples, dual.names), instance.k)

    def forward(self, instance: Coloring, colour: dict[Any, int]) -> Dnf:
        """The term of a colour holds the variables of the vertices with any other colour."""
        return Dnf([Term(clause.positive) for clause in DUAL.forward(instance, colour).clauses])

    def backward(self, instance: Coloring, h: Dnf) -> dict[Any, int]:
        """The colour of a vertex is the first term that accepts its point."""
        return DUAL.backward(instance, Cnf([Clause(t.positive, t.negated) for t in h.terms]))

    def example(self) -> Coloring:
        return DUAL.example()
