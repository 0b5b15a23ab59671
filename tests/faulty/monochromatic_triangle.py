from itertools import combinations

import networkx as nx

from reductions import Problem, Reduction, problems
from reductions.fields import Graph
from reductions.logic import all_of, count, has_edge
from reductions.shapes import EdgeSubset


class NoMonochromaticTriangle(Problem):
    graph: Graph

    def witness(self):
        return EdgeSubset(self.graph)

    def verify(self, red):
        triangles = (c for c in nx.enumerate_all_cliques(self.graph) if len(c) == 3)
        reds = [count(has_edge(red, u, v) for u, v in combinations(c, 2)) for c in triangles]
        return all_of((amount >= 1) & (amount <= 2) for amount in reds)


class Faulty(Reduction):
    source = problems.ThreeSat
    target = NoMonochromaticTriangle

    def accepts(self, instance):
        return all(len(clause) == 3 for clause in instance.clauses)

    def construct(self, instance):
        graph = nx.Graph((v, -v) for v in range(1, instance.variables + 1))
        for number, clause in enumerate(instance.clauses):
            corners = [(number, i, j) for i, j in combinations(range(3), 2)]
            graph.add_edges_from(combinations(corners, 2))
            graph.add_edges_from((x, clause[place]) for x in corners for place in x[1:])
        return NoMonochromaticTriangle(graph)
