from typing import Any

import networkx as nx

from reductions.catalog.reduction import Reduction
from reductions.instances.problems import HittingSet, VertexCover


class VertexCoverToHittingSet(Reduction):
    """A graph has a vertex cover of size at most k iff at most k elements meet every set.

    The elements are the vertices, and each edge is the set of its two ends.
    """

    source = VertexCover
    target = HittingSet
    reference = "Garey and Johnson (1979), problem SP8"

    @staticmethod
    def overhead(vertices: int, edges: int, k: int) -> dict[str, int]:
        return {"elements": vertices, "sets": edges, "memberships": 2 * edges, "k": k}

    def construct(self, instance: VertexCover) -> HittingSet:
        return HittingSet(list(instance.graph), instance.graph.edges, instance.k)

    def forward(self, instance: VertexCover, cover: set[Any]) -> set[Any]:
        """The same vertices."""
        return cover

    def backward(self, instance: VertexCover, chosen: set[Any]) -> set[Any]:
        """The same vertices."""
        return chosen

    def example(self) -> VertexCover:
        return VertexCover(nx.cycle_graph(5), 3)
