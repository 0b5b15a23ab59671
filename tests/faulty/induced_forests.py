import networkx as nx

from reductions import Problem, Reduction, problems
from reductions.fields import Graph
from reductions.logic import acyclic, select
from reductions.shapes import Labelling


class ThreeForests(Problem):
    graph: Graph

    def witness(self):
        return Labelling(self.graph, 3)

    def verify(self, part):
        return acyclic(select(self.graph.edges, lambda u, v: part[u] == part[v]))


class Faulty(Reduction):
    source = problems.Coloring
    target = ThreeForests

    def accepts(self, instance):
        return instance.k == 3

    def construct(self, instance):
        graph = nx.Graph(instance.graph)
        for u, v in instance.graph.edges:
            graph.add_edges_from([((u, v), u), ((u, v), v)])
        return ThreeForests(graph)
