from typing import Any

from reductions.instances.fields import AtMost, Graph
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class VertexCover(Problem):
    """Is there a set of at most k vertices that touches every edge?"""

    graph: Graph
    k: AtMost

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, cover: set[Any]) -> bool:
        return all(u in cover or v in cover for u, v in self.graph.edges) and len(cover) <= self.k
