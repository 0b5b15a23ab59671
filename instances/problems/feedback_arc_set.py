from typing import Annotated, Any

from reductions.instances.fields import Bound, DiGraph
from reductions.instances.logic import Truth, acyclic, edges_of, has, not_, select, size
from reductions.instances.problem import Problem
from reductions.instances.shapes import EdgeSubset


class FeedbackArcSet(Problem):
    """Does removing at most k arcs leave a directed graph without a cycle?"""

    graph: DiGraph
    k: Annotated[int, Bound(ceiling=lambda graph: graph.number_of_edges())]

    def witness(self) -> EdgeSubset:
        return EdgeSubset(self.graph)

    def verify(self, removed: set[Any]) -> Truth:
        kept = select(edges_of(self.graph), lambda arc: not_(has(removed, arc)))
        return acyclic(kept, directed=True) & (size(removed) <= self.k)
