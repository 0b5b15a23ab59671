from typing import Any

import networkx as nx

from reductions.catalog.entries.gadgets import complement
from reductions.catalog.reduction import Reduction
from reductions.instances.problems import CliqueCover, Coloring


class ColoringToCliqueCover(Reduction):
    """A graph is k-colourable iff k cliques cover the vertices of its complement.

    Two vertices are adjacent in the complement if they are not in the graph.
    """

    source = Coloring
    target = CliqueCover
    reference = "Karp (1972)"

    @staticmethod
    def overhead(vertices: int, k: int) -> dict[str, int]:
        return {"vertices": vertices, "edges": vertices**2 // 2, "k": k}

    def construct(self, instance: Coloring) -> CliqueCover:
        return CliqueCover(complement(instance.graph), instance.k)

    def forward(self, instance: Coloring, colour: dict[Any, int]) -> dict[Any, int]:
        """Each colour is a clique."""
        return colour

    def backward(self, instance: Coloring, clique: dict[Any, int]) -> dict[Any, int]:
        """Each clique is a colour."""
        return clique

    def example(self) -> Coloring:
        return Coloring(nx.cycle_graph(5), 3)
