from typing import Any

from reductions.instances.fields import AtMost, Graph
from reductions.instances.logic import Truth, every, has, size, some
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class DominatingSet(Problem):
    """Is there a set of at most k vertices that holds every vertex or one of its neighbours?"""

    graph: Graph
    k: AtMost

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, chosen: set[Any]) -> Truth:
        def dominated(vertex: Any) -> Truth:
            return has(chosen, vertex) | some(self.graph[vertex], lambda u: has(chosen, u))

        return every(self.graph, dominated) & (size(chosen) <= self.k)
