from typing import Any

import networkx as nx

from reductions.catalog.entries.gadgets import complement
from reductions.catalog.reduction import Reduction
from reductions.instances.problems import Clique, IndependentSet


class IndependentSetToClique(Reduction):
    """A graph has an independent set of size k iff its complement has a clique of size k.

    Two vertices are adjacent in the complement if they are not in the graph.
    """

    source = IndependentSet
    target = Clique
    reference = "Garey and Johnson (1979), Lemma 3.1"

    @staticmethod
    def overhead(vertices: int, k: int) -> dict[str, int]:
        return {"vertices": vertices, "edges": vertices**2 // 2, "k": k}

    def construct(self, instance: IndependentSet) -> Clique:
        return Clique(complement(instance.graph), instance.k)

    def forward(self, instance: IndependentSet, independent: set[Any]) -> set[Any]:
        """The same vertices."""
        return independent

    def backward(self, instance: IndependentSet, clique: set[Any]) -> set[Any]:
        """The same vertices."""
        return clique

    def example(self) -> IndependentSet:
        return IndependentSet(nx.path_graph(5), 3)
