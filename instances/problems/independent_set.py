from typing import Any

from reductions.instances.fields import AtLeast, Graph
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class IndependentSet(Problem):
    """Is there a set of at least k vertices, no two of them adjacent?"""

    graph: Graph
    k: AtLeast

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, chosen: set[Any]) -> bool:
        adjacent = any(u in chosen and v in chosen for u, v in self.graph.edges)
        return not adjacent and len(chosen) >= self.k
