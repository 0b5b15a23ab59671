"""Wrong reductions that depend on how things are named or ordered."""

from itertools import combinations

import networkx as nx

from reductions import Reduction, problems


class CopiesByOffset(Reduction):
    """Names the copies of v as v + n and v + 2n, which collide when the names have gaps."""

    source, target = problems.DirectedHamiltonianCycle, problems.HamiltonianCycle

    def accepts(self, x):
        """The vertices are integers."""
        return all(isinstance(v, int) for v in x.graph)

    def construct(self, x):
        n, graph = len(x.graph), nx.Graph()
        for v in x.graph:
            nx.add_path(graph, [v, v + n, v + 2 * n])
        graph.add_edges_from((u + 2 * n, v) for u, v in x.graph.edges if u + 2 * n != v)
        return problems.HamiltonianCycle(graph)

    def bad(self):
        return problems.DirectedHamiltonianCycle(nx.DiGraph([(2, 0)]))


class NumbersInTwoOrders(Reduction):
    """Numbers the vertices in sorted order, but reads them back in the graph's own order."""

    source, target = problems.IndependentSet, problems.Clique

    def construct(self, x):
        numbered = nx.convert_node_labels_to_integers(x.graph, ordering="sorted")
        return problems.Clique(nx.complement(numbered), x.k)

    def backward(self, x, clique):
        vertices = list(x.graph)
        return {vertices[i] for i in clique}

    def bad(self):
        return problems.IndependentSet(nx.Graph([(1, 0), (1, 2)]), 2)


class StripsTooMuch(Reduction):
    """Removes its prefix with lstrip, which also eats the start of a name such as v12."""

    source, target = problems.VertexCover, problems.HittingSet

    def construct(self, x):
        sets = [{f"v{u}", f"v{v}"} for u, v in x.graph.edges]
        return problems.HittingSet([f"v{v}" for v in x.graph], sets, x.k)

    def backward(self, x, hitting):
        names = {element.lstrip("v") for element in hitting}
        return {v for v in x.graph if str(v) in names}

    def bad(self):
        return problems.VertexCover(nx.Graph([("v1", "v2")]), 1)


class PositionsAsElements(Reduction):
    """Returns the positions of the chosen dual sets, as if element i stood at position i."""

    source, target = problems.ExactHittingSet, problems.ExactCover

    def construct(self, x):
        dual = [{i for i, s in enumerate(x.sets) if e in s} for e in x.elements]
        return problems.ExactCover(range(len(x.sets)), dual)

    def backward(self, x, chosen):
        return set(chosen)

    def bad(self):
        return problems.ExactHittingSet([1, 2], [{1}, {2}])


class SortsVariablesButNotSigns(Reduction):
    """Finds repeated clauses by a key whose variables are sorted and whose signs are not."""

    source, target = problems.ThreeSat, problems.Sat

    def construct(self, x):
        distinct = {}
        for clause in x.clauses:
            key = tuple(sorted(map(abs, clause))), tuple(literal > 0 for literal in clause)
            distinct.setdefault(key, clause)
        return problems.Sat(x.variables, list(distinct.values()))

    def bad(self):
        return problems.ThreeSat(2, [(1, -2), (2, -1), (1,), (-2,)])


class ZipsSortedEdges(Reduction):
    """Pairs the sorted edges with weights that are listed in the graph's own order."""

    source = target = problems.SteinerTree

    def construct(self, x):
        lengths = [x.weights[edge] for edge in x.graph.edges]
        doubled = {e: 2 * w for e, w in zip(sorted(x.graph.edges), lengths, strict=True)}
        return problems.SteinerTree(x.graph, doubled, x.terminals, 2 * x.k)

    def bad(self):
        graph = nx.Graph([(0, 2), (0, 1)])
        return problems.SteinerTree(graph, {(0, 2): 5, (0, 1): 1}, {0, 1}, 1)


class NameFallsIntoCharacters(Reduction):
    """Calls update where add was meant, so a name of two characters becomes two elements."""

    source, target = problems.SetPacking, problems.IndependentSet

    def construct(self, x):
        members = [set() for _ in x.sets]
        for names, given in zip(members, x.sets, strict=True):
            for element in given:
                names.update(str(element))
        graph = nx.empty_graph(len(members))
        graph.add_edges_from((i, j) for i, j in combinations(graph, 2) if members[i] & members[j])
        return problems.IndependentSet(graph, x.k)

    def bad(self):
        return problems.SetPacking([1, 10], [{1}, {10}], 2)
