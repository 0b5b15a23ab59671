from typing import Any

from reductions.instances.fields import AtMost, EdgeWeights, Graph, Vertices
from reductions.instances.logic import Truth, connected, has, select, total
from reductions.instances.problem import Problem
from reductions.instances.shapes import EdgeSubset


class SteinerTree(Problem):
    """Do edges of total weight at most k connect all of the terminals?

    A witness is any such set of edges. It need not be a tree, since it always holds one.
    """

    graph: Graph
    weights: EdgeWeights
    terminals: Vertices
    k: AtMost

    def witness(self) -> EdgeSubset:
        return EdgeSubset(self.graph)

    def verify(self, edges: set[Any]) -> Truth:
        # In the graph's order, so that the encoding does not depend on how names hash.
        terminals = select(self.graph, lambda v: has(self.terminals, v))
        weight = total(edges, lambda edge: self.weights[edge])
        return connected(terminals, edges) & (weight <= self.k)
