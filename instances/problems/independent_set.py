from typing import Any

from reductions.instances.fields import AtLeast, Graph
from reductions.instances.logic import Truth, edges_of, has, not_, size, some
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class IndependentSet(Problem):
    """Is there a set of at least k vertices, no two of them adjacent?"""

    graph: Graph
    k: AtLeast

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, chosen: set[Any]) -> Truth:
        adjacent = some(edges_of(self.graph), lambda u, v: has(chosen, u) & has(chosen, v))
        return not_(adjacent) & (size(chosen) >= self.k)
