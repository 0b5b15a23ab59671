import networkx as nx

from reductions import Problem, Reduction, problems
from reductions.fields import AtMost, Graph
from reductions.shapes import Labelling, Subset, Together


class OddCycleTransversal(Problem):
    """Can at most k vertices be deleted so that the rest can be coloured with two colours?"""

    graph: Graph
    k: AtMost

    def witness(self):
        return Together(Subset(self.graph), Labelling(self.graph, 2))

    def verify(self, witness):
        deleted, side = witness
        for u, v in self.graph.edges:
            if u in deleted or v in deleted:
                continue
            if side[u] == side[v]:
                return False
        return len(deleted) <= self.k


class VertexCoverToOddCycleTransversal(Reduction):
    """G has a cover of size k iff k deletions make G with a triangle on each edge bipartite."""

    source = problems.VertexCover
    target = OddCycleTransversal

    def construct(self, instance):
        graph = nx.relabel_nodes(instance.graph, {v: ("vertex", v) for v in instance.graph})
        for u, v in instance.graph.edges:
            apex = ("apex", u, v)
            nx.add_path(graph, [("vertex", u), apex, ("vertex", v)])
        return OddCycleTransversal(graph, instance.k)

    def forward(self, instance, cover):
        graph = self.construct(instance).graph
        side = {node: int(node[0] == "apex") for node in graph}
        return {("vertex", v) for v in cover}, side

    def backward(self, instance, witness):
        deleted, _ = witness
        # A deleted apex is traded for the first end of its edge.
        return {node[1] for node in deleted}
