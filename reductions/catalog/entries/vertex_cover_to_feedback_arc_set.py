from typing import Any

import networkx as nx

from reductions.catalog.entries.gadgets import both_ways
from reductions.catalog.reduction import Reduction
from reductions.instances.logic import graph_of, image, joined
from reductions.instances.problems import FeedbackArcSet, VertexCover


class VertexCoverToFeedbackArcSet(Reduction):
    """A graph has a vertex cover of size at most k iff removing at most k arcs leaves the directed
    graph without a cycle.

    Each vertex becomes an arc from its entrance to its exit. Each edge becomes two arcs, from the
    exit of either end to the entrance of the other, which close a cycle of four.
    """

    source = VertexCover
    target = FeedbackArcSet
    reference = "Karp (1972)"

    @staticmethod
    def overhead(vertices: int, edges: int, k: int) -> dict[str, int]:
        return {"vertices": 2 * vertices, "edges": vertices + 2 * edges, "k": k}

    def construct(self, instance: VertexCover) -> FeedbackArcSet:
        graph = instance.graph
        vertices = [(door, v) for v in graph for door in ("in", "out")]
        arcs = joined(
            [(("in", v), ("out", v)) for v in graph],
            image(both_ways(graph), lambda u, v: (("out", u), ("in", v))),
        )
        return FeedbackArcSet(graph_of(vertices, arcs, directed=True), instance.k)

    def forward(self, instance: VertexCover, cover: set[Any]) -> Any:
        """Remove the arcs of those vertices."""
        return image(cover, lambda v: (("in", v), ("out", v)))

    def backward(self, instance: VertexCover, removed: set[Any]) -> Any:
        """Take the vertex that each removed arc starts from."""
        return image(removed, lambda tail, head: tail[1])

    def example(self) -> VertexCover:
        return VertexCover(nx.path_graph(3), 1)
