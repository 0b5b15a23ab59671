from typing import Any

from reductions.instances.fields import AtLeast, EdgeWeights, Graph
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class MaxCut(Problem):
    """Is there a set of vertices such that the edges that leave it weigh at least k in all?"""

    graph: Graph
    weights: EdgeWeights
    k: AtLeast

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, side: set[Any]) -> bool:
        cut = sum(self.weights[u, v] for u, v in self.graph.edges if (u in side) != (v in side))
        return cut >= self.k
