from itertools import pairwise
from typing import Any

from reductions.instances.fields import Graph
from reductions.instances.logic import Truth, adjacent, all_of
from reductions.instances.problem import Problem
from reductions.instances.shapes import Permutation


class HamiltonianPath(Problem):
    """Is there a path through every vertex once? The graph with no vertices has the empty path."""

    graph: Graph

    def witness(self) -> Permutation:
        return Permutation(self.graph)

    def verify(self, order: list[Any]) -> Truth:
        return all_of(adjacent(self.graph, u, v) for u, v in pairwise(order))
