from typing import Any

from reductions.instances.fields import DiGraph
from reductions.instances.problem import Problem
from reductions.instances.shapes import Permutation


class DirectedHamiltonianCycle(Problem):
    """Is there a directed cycle through every vertex once? Two opposite arcs make a cycle."""

    graph: DiGraph

    def witness(self) -> Permutation:
        return Permutation(self.graph)

    def verify(self, order: list[Any]) -> bool:
        n = len(order)
        return n >= 2 and all(self.graph.has_edge(order[i - 1], order[i]) for i in range(n))
