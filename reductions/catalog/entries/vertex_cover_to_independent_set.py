from typing import Any

import networkx as nx

from reductions.catalog.reduction import Reduction
from reductions.instances.problems import IndependentSet, VertexCover


class VertexCoverToIndependentSet(Reduction):
    """A graph on n vertices has a vertex cover of size at most k iff it has an independent set of
    size at least n − k.

    The graph stays as it is.
    """

    source = VertexCover
    target = IndependentSet
    reference = "Garey and Johnson (1979), Lemma 3.1"

    @staticmethod
    def overhead(vertices: int, edges: int) -> dict[str, int]:
        return {"vertices": vertices, "edges": edges, "k": vertices}

    def construct(self, instance: VertexCover) -> IndependentSet:
        return IndependentSet(instance.graph, len(instance.graph) - instance.k)

    def forward(self, instance: VertexCover, cover: set[Any]) -> set[Any]:
        """Take the other vertices."""
        return set(instance.graph) - cover

    def backward(self, instance: VertexCover, independent: set[Any]) -> set[Any]:
        """Take the other vertices."""
        return set(instance.graph) - independent

    def example(self) -> VertexCover:
        return VertexCover(nx.cycle_graph(5), 3)
