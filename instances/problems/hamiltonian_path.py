from itertools import pairwise
from typing import Any

from reductions.instances.fields import Graph
from reductions.instances.problem import Problem
from reductions.instances.shapes import Permutation


class HamiltonianPath(Problem):
    """Is there a path through every vertex once? The graph with no vertices has the empty path."""

    graph: Graph

    def witness(self) -> Permutation:
        return Permutation(self.graph)

    def verify(self, order: list[Any]) -> bool:
        return all(self.graph.has_edge(u, v) for u, v in pairwise(order))
