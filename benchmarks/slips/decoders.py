"""Right constructions whose maps fail on only some witnesses."""

import networkx as nx

from reductions import Reduction, problems


class SlicesFromMinusZero(Reduction):
    """Takes what follows the apex with a negative slice, which is everything if it stands last."""

    source, target = problems.HamiltonianPath, problems.HamiltonianCycle

    def accepts(self, x):
        """There are at least two vertices."""
        return len(x.graph) >= 2

    def construct(self, x):
        graph = nx.relabel_nodes(x.graph, lambda v: ("old", v))
        graph.add_edges_from(("apex", ("old", v)) for v in x.graph)
        return problems.HamiltonianCycle(graph)

    def backward(self, x, cycle):
        before = cycle.index("apex")
        after = len(cycle) - before - 1
        return [v[1] for v in [*cycle[-after:], *cycle[:before]]]

    def bad(self):
        return problems.HamiltonianPath(nx.path_graph(2))


class ReadsAColourFromOneDigit(Reduction):
    """Reads a colour from the last character of a variable's label, so colour 10 becomes 0."""

    source, target = problems.Coloring, problems.Sat

    def construct(self, x):
        first = {v: i * x.k + 1 for i, v in enumerate(x.graph)}
        clauses = [tuple(range(start, start + x.k)) for start in first.values()]
        clauses += [(-first[u] - c, -first[v] - c) for u, v in x.graph.edges for c in range(x.k)]
        return problems.Sat(len(first) * x.k, clauses)

    def backward(self, x, assignment):
        labels = [(v, f"colour{c}") for v in x.graph for c in range(x.k)]
        return {v: int(label[-1]) for i, (v, label) in enumerate(labels, 1) if assignment[i]}

    def bad(self):
        return problems.Coloring(nx.complete_graph(11), 11)


class FindsTheBalancerByValue(Reduction):
    """Finds the added number by its value, and may so pick an equal one on the other side."""

    source, target = problems.SubsetSum, problems.Partition

    def accepts(self, x):
        """The total is less than half the sum."""
        return 2 * x.total < sum(x.numbers)

    def construct(self, x):
        return problems.Partition([*x.numbers, sum(x.numbers) - 2 * x.total])

    def backward(self, x, side):
        numbers = self.construct(x).numbers
        if numbers.index(numbers[-1]) not in side:
            side = set(range(len(numbers))) - side
        return side - {len(x.numbers)}

    def bad(self):
        return problems.SubsetSum([3, 1, 1], 1)


class AssignmentInOneWord(Reduction):
    """Holds the assignment in a 64-bit mask, so that all later variables come back false."""

    source, target = problems.ThreeSat, problems.ZeroOneProgramming

    def construct(self, x):
        rows = []
        for clause in map(set, x.clauses):
            if not any(-literal in clause for literal in clause):
                terms = {abs(literal): 1 if literal > 0 else -1 for literal in clause}
                rows.append((terms, 1 - sum(literal < 0 for literal in clause)))
        return problems.ZeroOneProgramming(x.variables, rows)

    def backward(self, x, values):
        word = sum(1 << (v - 1) for v in values if values[v]) & 0xFFFFFFFFFFFFFFFF
        return {v: bool(word >> (v - 1) & 1) for v in values}

    def bad(self):
        return problems.ThreeSat(65, [(65,)])


class PrunesAllSpareSetsAtOnce(Reduction):
    """Drops each set that two other chosen ones contain, all at once, and so three equal ones."""

    source, target = problems.DominatingSet, problems.SetCover

    def construct(self, x):
        return problems.SetCover(list(x.graph), [{v, *x.graph[v]} for v in x.graph], x.k)

    def backward(self, x, chosen):
        vertices, sets = list(x.graph), self.construct(x).sets
        spare = {i for i in chosen if sum(sets[i] <= sets[j] for j in chosen - {i}) >= 2}
        return {vertices[i] for i in chosen - spare}

    def bad(self):
        return problems.DominatingSet(nx.complete_graph(3), 3)
