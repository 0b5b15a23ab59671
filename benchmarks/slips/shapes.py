"""Wrong reductions that fail only on large, extreme or narrowly defined instances."""

from string import ascii_lowercase

import networkx as nx
import numpy as np

from reductions import Reduction, problems


class DecimalDigitsCarry(Reduction):
    """Gives each element a decimal digit, which carries when it lies in more than ten sets."""

    source, target = problems.ExactCover, problems.SubsetSum

    def construct(self, x):
        place = {e: 10**i for i, e in enumerate(x.elements)}
        return problems.SubsetSum([sum(map(place.get, s)) for s in x.sets], sum(place.values()))

    def bad(self):
        return problems.ExactCover([0, 1], [{0}] * 11)


class RecursesAlongAPath(Reduction):
    """Finds the terminals' component by recursion, which overflows the stack on a long path."""

    source = target = problems.SteinerTree

    def construct(self, x):
        reached = set()

        def visit(v):
            if v not in reached:
                reached.add(v)
                for neighbour in x.graph[v]:
                    visit(neighbour)

        for terminal in x.terminals:
            visit(terminal)
        graph = nx.Graph(x.graph)
        graph.remove_nodes_from(set(graph) - reached)
        weights = {(u, v): x.weights.get((u, v), x.weights.get((v, u))) for u, v in graph.edges}
        return problems.SteinerTree(graph, weights, x.terminals, x.k)

    def bad(self):
        path = nx.path_graph(1500)
        return problems.SteinerTree(path, dict.fromkeys(path.edges, 1), {0}, 0)


class DegreesInOneByte(Reduction):
    """Counts degrees in signed bytes, so that a hub of degree 128 is dropped as isolated."""

    source, target = problems.VertexCover, problems.IndependentSet

    def construct(self, x):
        degrees = nx.to_numpy_array(x.graph, dtype=np.int8) @ np.ones(len(x.graph), np.int8)
        kept = [v for v, degree in zip(x.graph, degrees, strict=True) if degree > 0]
        return problems.IndependentSet(nx.Graph(x.graph.subgraph(kept)), len(kept) - x.k)

    def bad(self):
        return problems.VertexCover(nx.star_graph(128), 0)


class TenLinksForEachClause(Reduction):
    """Reserves ten linking variables for each clause, so a wide clause uses the next one's."""

    source, target = problems.Sat, problems.ThreeSat

    def construct(self, x):
        clauses = []
        for i, clause in enumerate(x.clauses):
            link = x.variables + 10 * i + 1
            while len(clause) > 3:
                clauses.append((*clause[:2], link))
                clause, link = (-link, *clause[2:]), link + 1
            clauses += [clause] if clause else [(link,), (-link,)]
        used = max((abs(literal) for clause in clauses for literal in clause), default=0)
        return problems.ThreeSat(used, clauses)

    def bad(self):
        units = [(-v,) for v in range(1, 14)]
        return problems.Sat(14, [tuple(range(1, 15)), (14, 1, 2, 3), *units])


class ALetterForEachComponent(Reduction):
    """Tags the components with letters, and zip drops those after the twenty-sixth."""

    source, target = problems.Coloring, problems.CliqueCover

    def construct(self, x):
        graph = nx.Graph()
        for tag, part in zip(ascii_lowercase, nx.connected_components(x.graph), strict=False):
            graph.add_nodes_from((tag, v) for v in x.graph if v in part)
            graph.add_edges_from(((tag, u), (tag, v)) for u, v in x.graph.edges if u in part)
        return problems.CliqueCover(nx.complement(graph), x.k)

    def bad(self):
        return problems.Coloring(nx.disjoint_union(nx.empty_graph(26), nx.path_graph(2)), 1)


class BridgelessCubicIsHamiltonian(Reduction):
    """Takes Petersen's theorem to give a Hamiltonian cycle, where it gives only a 2-factor."""

    source = target = problems.HamiltonianCycle

    def accepts(self, x):
        """The graph is cubic."""
        return len(x.graph) > 0 and all(degree == 3 for _, degree in x.graph.degree)

    def construct(self, x):
        if nx.is_connected(x.graph) and not nx.has_bridges(x.graph):
            return problems.HamiltonianCycle(nx.cycle_graph(3))
        return x

    def bad(self):
        return problems.HamiltonianCycle(nx.petersen_graph())


class EvenPlanarNeedsThreeColours(Reduction):
    """Applies Heawood's theorem on even degrees to planar graphs that are not triangulations."""

    source = target = problems.Coloring

    def accepts(self, x):
        """The graph is planar, its degrees are even, and k is 3."""
        even = all(degree % 2 == 0 for _, degree in x.graph.degree)
        return x.k == 3 and even and nx.is_planar(x.graph)

    def construct(self, x):
        return problems.Coloring(nx.complete_graph(3), 3)

    def bad(self):
        return problems.Coloring(nx.circulant_graph(8, [1, 2]), 3)
