from typing import Any

from reductions.instances.fields import AtLeast, EdgeWeights, Graph
from reductions.instances.logic import Truth, edges_of, has, total
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class MaxCut(Problem):
    """Is there a set of vertices such that the edges that leave it weigh at least k in all?"""

    graph: Graph
    weights: EdgeWeights
    k: AtLeast

    def witness(self) -> Subset:
        return Subset(self.graph)

    def verify(self, side: set[Any]) -> Truth:
        def gain(u: Any, v: Any) -> int:
            return self.weights[u, v] * (has(side, u) != has(side, v))

        return total(edges_of(self.graph), gain) >= self.k
