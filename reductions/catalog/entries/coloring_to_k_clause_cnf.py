from typing import Any

import networkx as nx

from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import Clause, Cnf
from reductions.instances.logic import edges_of, first_true, image, joined, mask, not_
from reductions.instances.problems import Coloring, KClauseCnf
from reductions.instances.sample import Sample, unit_vectors, variable_names


class ColoringToKClauseCnf(Reduction):
    """A graph is k-colourable iff some conjunction of at most k clauses is consistent with the
    sample.

    Each vertex has a coordinate. The point with a single one, at a vertex, is negative. For each
    edge, the point with ones at its two ends is positive.
    """

    source = Coloring
    target = KClauseCnf
    reference = "Pitt and Valiant (1988); Anthony (2002), Lemma 11.3"

    @staticmethod
    def overhead(vertices: int, edges: int, k: int) -> dict[str, int]:
        return {"coordinates": vertices, "examples": vertices + edges, "k": k}

    def construct(self, instance: Coloring) -> KClauseCnf:
        graph = instance.graph
        unit = unit_vectors(graph, more=edges_of(graph))
        examples = joined(
            [(point, False) for point in unit.values()],
            image(edges_of(graph), lambda u, v: (unit[u] | unit[v], True)),
        )
        return KClauseCnf(Sample(len(graph), examples, variable_names(graph)), instance.k)

    def forward(self, instance: Coloring, colour: dict[Any, int]) -> Cnf:
        """The clause of a colour holds the variables of the vertices with any other colour."""
        colours = [colour[v] for v in instance.graph]
        return Cnf([Clause(mask([own != c for own in colours])) for c in range(instance.k)])

    def backward(self, instance: Coloring, h: Cnf) -> dict[Any, int]:
        """The colour of a vertex is the first clause that rejects its point."""
        return {
            v: first_true(not_(clause.value(point)) for clause in h.clauses)
            for v, point in unit_vectors(instance.graph).items()
        }

    def example(self) -> Coloring:
        return Coloring(nx.cycle_graph(range(1, 6)), 3)
