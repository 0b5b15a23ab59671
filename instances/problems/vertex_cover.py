from typing import Any

from reductions.instances.fields import AtMost, Graph
from reductions.instances.logic import Truth, edges_of, every, has, size
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class VertexCover(Problem):
    """Is there a set of at most k vertices that touches every edge?"""

    graph: Graph
    k: AtMost

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, cover: set[Any]) -> Truth:
        covered = every(edges_of(self.graph), lambda u, v: has(cover, u) | has(cover, v))
        return covered & (size(cover) <= self.k)
