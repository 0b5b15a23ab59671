from typing import Any

from reductions.instances.fields import AtLeast, Graph
from reductions.instances.logic import Truth, every, pairs, size
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class Clique(Problem):
    """Is there a set of at least k vertices, every two of them adjacent?"""

    graph: Graph
    k: AtLeast

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, chosen: set[Any]) -> Truth:
        joined = every(pairs(chosen), lambda u, v: self.graph.has_edge(u, v))
        return joined & (size(chosen) >= self.k)
