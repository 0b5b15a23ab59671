"""A textbook reduction that forgets isolated vertices, and its repair."""

import networkx as nx

from reductions import Reduction, problems


class Faulty(Reduction):
    """G has a cover of size k iff G with a triangle on each edge has a dominating set of size k."""

    source = problems.VertexCover
    target = problems.DominatingSet

    def construct(self, instance):
        graph = nx.Graph(instance.graph)
        for u, v in instance.graph.edges:
            graph.add_edges_from([(("edge", u, v), u), (("edge", u, v), v)])
        return problems.DominatingSet(graph, instance.k)


class Corrected(Faulty):
    """The same, once the isolated vertices are removed."""

    def construct(self, instance):
        touched = nx.Graph(instance.graph.edges)
        return super().construct(problems.VertexCover(touched, instance.k))

    def forward(self, instance, cover):
        return {v for v in cover if instance.graph.degree(v) > 0}

    def backward(self, instance, dominating):
        return {v if v in instance.graph else v[1] for v in dominating}
