"""A new problem, and a reduction from it that turns some no-instances into yes-instances."""

from itertools import pairwise

import networkx as nx

from reductions import Problem, Reduction, problems
from reductions.fields import Graph, Vertex
from reductions.logic import adjacent, all_of, require
from reductions.shapes import Permutation


class PathBetween(Problem):
    """Is there a path from s to t through every vertex once?"""

    graph: Graph
    s: Vertex
    t: Vertex

    def validate(self):
        require(len(self.graph) >= 3 and self.s != self.t, "it needs 3 vertices and two ends")

    def witness(self):
        return Permutation(self.graph)

    def verify(self, order):
        steps = all_of(adjacent(self.graph, u, v) for u, v in pairwise(order))
        return steps & (order[0] == self.s) & (order[-1] == self.t)


class Faulty(Reduction):
    """There is such a path iff there is a Hamiltonian cycle once t is joined to s."""

    source = PathBetween
    target = problems.HamiltonianCycle

    def construct(self, instance):
        graph = nx.Graph(instance.graph)
        graph.add_edge(instance.t, instance.s)
        return problems.HamiltonianCycle(graph)


class Corrected(Faulty):
    """Join t to s through a new vertex, which the cycle cannot avoid."""

    def construct(self, instance):
        graph = nx.Graph(instance.graph)
        nx.add_path(graph, [instance.t, "new", instance.s])
        return problems.HamiltonianCycle(graph)

    def forward(self, instance, path):
        return [*path, "new"]

    def backward(self, instance, cycle):
        cut = cycle.index("new")
        path = cycle[cut + 1 :] + cycle[:cut]
        return path if path[0] == instance.s else path[::-1]
