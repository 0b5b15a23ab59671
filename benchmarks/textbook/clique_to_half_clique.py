from itertools import combinations, product

import networkx as nx

from reductions import Problem, Reduction, problems
from reductions.fields import Graph
from reductions.shapes import Subset


class HalfClique(Problem):
    """Does some clique hold at least half of the vertices?"""

    graph: Graph

    def witness(self):
        return Subset(self.graph)

    def verify(self, chosen):
        if 2 * len(chosen) < self.graph.number_of_nodes():
            return False
        return not any(u in chosen and v in chosen for u, v in nx.non_edges(self.graph))


class CliqueToHalfClique(Reduction):
    """G has a k-clique iff G, padded with universal or isolated vertices, has a half clique."""

    source = problems.Clique
    target = HalfClique

    def padding(self, instance):
        """The universal and the isolated vertices to add; one of the lists is empty."""
        n = len(instance.graph)
        k = max(0, min(instance.k, n + 1))
        universal = [("universal", i) for i in range(n - 2 * k)]
        isolated = [("isolated", i) for i in range(2 * k - n)]
        return universal, isolated

    def construct(self, instance):
        if instance.k > len(instance.graph):
            return HalfClique(nx.empty_graph(3))  # a fixed no
        universal, isolated = self.padding(instance)
        old = [("old", v) for v in instance.graph]
        padded = nx.Graph()
        padded.add_nodes_from(old + universal + isolated)
        padded.add_edges_from((("old", u), ("old", v)) for u, v in instance.graph.edges)
        padded.add_edges_from(combinations(universal, 2))
        padded.add_edges_from(product(universal, old))
        return HalfClique(padded)

    def forward(self, instance, clique):
        universal, _ = self.padding(instance)
        return {("old", v) for v in clique}.union(universal)

    def backward(self, instance, half):
        clique = {name for tag, name in half if tag == "old"}
        if len(clique) < instance.k:
            # Only when k = 1 and the witness is a new isolated vertex: any vertex will do.
            return {next(iter(instance.graph))}
        return clique
