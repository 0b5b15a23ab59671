from typing import Any

from reductions.instances.fields import Graph
from reductions.instances.problem import Problem
from reductions.instances.shapes import Permutation


class HamiltonianCycle(Problem):
    """Is there a cycle through every vertex once? With fewer than 3 vertices there is none."""

    graph: Graph

    def witness(self) -> Permutation:
        return Permutation(self.graph)

    def verify(self, order: list[Any]) -> bool:
        n = len(order)
        return n >= 3 and all(self.graph.has_edge(order[i - 1], order[i]) for i in range(n))
