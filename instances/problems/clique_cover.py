from itertools import combinations
from typing import Any

from reductions.instances.fields import Graph, Parts
from reductions.instances.problem import Problem
from reductions.instances.shapes import Labelling


class CliqueCover(Problem):
    """Can the vertices be put in k cliques? A witness gives each vertex its clique's number."""

    graph: Graph
    k: Parts

    def witness(self) -> Labelling:
        return Labelling(self.graph, self.k)

    def verify(self, clique: dict[Any, int]) -> bool:
        graph = self.graph
        return all(
            clique[u] != clique[v] for u, v in combinations(graph, 2) if not graph.has_edge(u, v)
        )
