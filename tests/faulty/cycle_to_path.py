import networkx as nx

from reductions import Reduction, problems


class Faulty(Reduction):
    source = problems.HamiltonianCycle
    target = problems.HamiltonianPath

    def accepts(self, instance):
        return len(instance.graph) >= 3 and instance.graph.number_of_edges() > 0

    def construct(self, instance):
        graph = nx.Graph(instance.graph)
        u, v = next(iter(graph.edges))
        graph.add_edges_from([(u, "start"), (v, "end")])
        return problems.HamiltonianPath(graph)


class Corrected(Faulty):
    def construct(self, instance):
        graph = nx.Graph(instance.graph)
        first = next(iter(graph))
        graph.add_edges_from(("twin", v) for v in instance.graph[first])
        graph.add_edges_from([(first, "start"), ("twin", "end")])
        return problems.HamiltonianPath(graph)

    def backward(self, instance, path):
        return [v for v in path if v in instance.graph]
