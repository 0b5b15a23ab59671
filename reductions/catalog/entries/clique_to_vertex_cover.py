from typing import Any

import networkx as nx

from reductions.catalog.entries.gadgets import complement
from reductions.catalog.reduction import Reduction
from reductions.instances.problems import Clique, VertexCover


class CliqueToVertexCover(Reduction):
    """A graph on n vertices has a clique of size k iff its complement has a vertex cover of size at
    most n − k.

    The target joins exactly the pairs of vertices that the source does not.
    """

    source = Clique
    target = VertexCover
    reference = "Karp (1972)"

    @staticmethod
    def overhead(vertices: int) -> dict[str, int]:
        return {"vertices": vertices, "edges": vertices**2 // 2, "k": vertices}

    def construct(self, instance: Clique) -> VertexCover:
        return VertexCover(complement(instance.graph), len(instance.graph) - instance.k)

    def forward(self, instance: Clique, clique: set[Any]) -> set[Any]:
        """Take the other vertices."""
        return set(instance.graph) - clique

    def backward(self, instance: Clique, cover: set[Any]) -> set[Any]:
        """Take the other vertices."""
        return set(instance.graph) - cover

    def example(self) -> Clique:
        return Clique(nx.bull_graph(), 3)
