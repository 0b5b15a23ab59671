from itertools import combinations
from typing import Any

from reductions.instances.fields import AtLeast, Graph
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class Clique(Problem):
    """Is there a set of at least k vertices, every two of them adjacent?"""

    graph: Graph
    k: AtLeast

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, chosen: set[Any]) -> bool:
        joined = all(self.graph.has_edge(u, v) for u, v in combinations(chosen, 2))
        return joined and len(chosen) >= self.k
