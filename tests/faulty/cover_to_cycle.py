from itertools import pairwise

import networkx as nx

from reductions import Reduction, problems


class Faulty(Reduction):
    source = problems.VertexCover
    target = problems.HamiltonianCycle

    def accepts(self, instance):
        return instance.k > 0 and instance.graph.number_of_edges() > 0

    def construct(self, instance):
        graph = nx.empty_graph([("selector", i) for i in range(instance.k)])
        selectors = list(graph)
        for u in instance.graph:
            for v in instance.graph[u]:
                nx.add_path(graph, [(u, v, i) for i in range(6)])
                graph.add_edges_from([((u, v, 0), (v, u, 2)), ((u, v, 5), (v, u, 3))])
            others = list(instance.graph[u])
            graph.add_edges_from(((u, a, 5), (u, b, 0)) for a, b in pairwise(others))
            ends = [(u, others[0], 0), (u, others[-1], 5)] if others else []
            graph.add_edges_from((selector, end) for selector in selectors for end in ends)
        return problems.HamiltonianCycle(graph)


class Corrected(Faulty):
    def construct(self, instance):
        touched = sum(degree > 0 for _, degree in instance.graph.degree)
        return super().construct(instance.replace(k=min(instance.k, touched)))
