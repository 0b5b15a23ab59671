from typing import Any

import networkx as nx

from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import Term
from reductions.instances.logic import edges_of, has, image, joined, mask, not_, select, some
from reductions.instances.problems import MonomialFit, VertexCover
from reductions.instances.sample import Sample, unit_vectors, variable_names


class VertexCoverToMonomialFit(Reduction):
    """A graph has a vertex cover of size at most k iff some conjunction of literals gets at most k
    of the examples wrong.

    Each vertex has a coordinate. The point with a single zero, at a vertex, is positive. For each
    edge, the point with zeros at its two ends is negative. A conjunction that accepts the points
    of both ends accepts that of the edge, so it gets one of the three wrong.
    """

    source = VertexCover
    target = MonomialFit
    reference = "Angluin and Laird (1988)"

    @staticmethod
    def overhead(vertices: int, edges: int, k: int) -> dict[str, int]:
        return {"coordinates": vertices, "examples": vertices + edges, "k": k}

    def construct(self, instance: VertexCover) -> MonomialFit:
        graph = instance.graph
        unit, ones = unit_vectors(graph, more=edges_of(graph)), (1 << len(graph)) - 1
        examples = joined(
            [(ones ^ point, True) for point in unit.values()],
            image(edges_of(graph), lambda u, v: (ones ^ unit[u] ^ unit[v], False)),
        )
        return MonomialFit(Sample(len(graph), examples, variable_names(graph)), instance.k)

    def forward(self, instance: VertexCover, cover: set[Any]) -> Term:
        """The conjunction of the cover's variables is wrong on the cover's positives alone."""
        return Term(mask(has(cover, v) for v in instance.graph))

    def backward(self, instance: VertexCover, h: Term) -> Any:
        """Take one vertex for each wrong example: its own, or the first end of its edge."""
        graph = instance.graph
        unit, ones = unit_vectors(graph), (1 << len(graph)) - 1

        def blamed(u: Any) -> Any:
            point = ones ^ unit[u]
            return not_(h(point)) | some(
                graph[u], lambda v: unit[u] < unit[v] and h(point ^ unit[v])
            )

        return select(graph, blamed)

    def example(self) -> VertexCover:
        return VertexCover(nx.Graph([(1, 2), (2, 3), (1, 4), (1, 3)]), 2)
