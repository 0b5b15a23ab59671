from typing import Any

from reductions.instances.fields import AtMost, Graph
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class DominatingSet(Problem):
    """Is there a set of at most k vertices that holds every vertex or one of its neighbours?"""

    graph: Graph
    k: AtMost

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, chosen: set[Any]) -> bool:
        graph = self.graph
        dominated = all(v in chosen or any(u in chosen for u in graph[v]) for v in graph)
        return dominated and len(chosen) <= self.k
