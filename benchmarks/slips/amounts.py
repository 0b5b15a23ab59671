"""Wrong reductions that fail on negative, zero or very large numbers."""

from itertools import combinations
from math import gcd, isclose

import networkx as nx
import numpy as np

from reductions import Problem, Reduction, problems
from reductions.fields import AtLeast, AtMost, Graph, VertexWeights
from reductions.logic import all_of, has, not_, size, total
from reductions.shapes import Subset


class NearlyHalfIsHalf(Reduction):
    """Tests with isclose whether the total is half the sum, and then adds no balancing number."""

    source, target = problems.SubsetSum, problems.Partition

    def construct(self, x):
        whole = sum(x.numbers)
        if isclose(2 * x.total, whole):
            return problems.Partition(x.numbers)
        return problems.Partition([*x.numbers, abs(whole - 2 * x.total)])

    def bad(self):
        return problems.SubsetSum([10**10, 10**10 + 1], 10**10)


class FinishingTimesWrap(Reduction):
    """Caps deadlines at the total time, which numpy adds up in 64 bits."""

    source = target = problems.JobSequencing

    def accepts(self, x):
        """Every time fits a signed 64-bit integer."""
        return all(time < 2**63 for time, _, _ in x.jobs)

    def construct(self, x):
        horizon = int(np.array([time for time, _, _ in x.jobs], dtype=np.uint64).sum())
        return x.replace(jobs=[(t, min(d, horizon), p) for t, d, p in x.jobs])

    def bad(self):
        return problems.JobSequencing([(2**63 - 1, 2**65, 1)] * 3, 0)


class PacksAnItemInOneWord(Reduction):
    """Sorts items as weight << 32 | value, so that a large value spills into the weight."""

    source, target = problems.Knapsack, problems.ZeroOneProgramming

    def construct(self, x):
        words = dict(enumerate(sorted(weight << 32 | value for weight, value in x.items), 1))
        weights = {i: -(word >> 32) for i, word in words.items()}
        values = {i: word & 0xFFFFFFFF for i, word in words.items()}
        return problems.ZeroOneProgramming(len(words), [(weights, -x.capacity), (values, x.k)])

    def bad(self):
        return problems.Knapsack([(1, 2**32)], 1, 1)


class RoundsAwayFromZero(Reduction):
    """Divides a row by its gcd and rounds away from zero, which loosens a negative right side."""

    source = target = problems.ZeroOneProgramming

    def construct(self, x):
        rows = []
        for terms, least in x.inequalities:
            terms = dict(terms)
            divisor = gcd(*terms.values()) or 1
            rounded = (abs(least) + divisor - 1) // divisor
            scaled = {v: c // divisor for v, c in terms.items()}
            rows.append((scaled, rounded if least >= 0 else -rounded))
        return problems.ZeroOneProgramming(x.variables, rows)

    def bad(self):
        return problems.ZeroOneProgramming(1, [({1: -2}, -1), ({1: 1}, 1)])


class Rooks(Problem):
    """Can rooks stand on at least k of the listed squares, no two in one row or column?"""

    squares: tuple[tuple[int, int], ...]
    k: AtLeast

    def witness(self):
        return Subset(range(len(self.squares)))

    def verify(self, chosen):
        peaceful = all_of(
            not_(has(chosen, i) & has(chosen, j))
            for (i, a), (j, b) in combinations(enumerate(self.squares), 2)
            if a[0] == b[0] or a[1] == b[1]
        )
        return peaceful & (size(chosen) >= self.k)


class ColumnsAreNegatedRows(Reduction):
    """Names row r as r and column c as -c - 1, which meet once a coordinate is negative."""

    source, target = Rooks, problems.SetPacking

    def construct(self, x):
        sets = [{row, -column - 1} for row, column in x.squares]
        return problems.SetPacking(sorted(set().union(*sets)), sets, x.k)

    def bad(self):
        return Rooks(((-1, 1), (1, 0)), 2)


class WeightedCover(Problem):
    """Do vertices of total weight at most k touch every edge?"""

    graph: Graph
    weights: VertexWeights
    k: AtMost

    def witness(self):
        return Subset(self.graph)

    def verify(self, cover):
        covered = all_of(has(cover, u) | has(cover, v) for u, v in self.graph.edges)
        return covered & (total(cover, lambda v: self.weights[v]) <= self.k)


class MatchingBoundIgnoresFreeVertices(Reduction):
    """Says no when a matching has more than k edges, though a vertex may weigh nothing."""

    source, target = WeightedCover, problems.ZeroOneProgramming

    def construct(self, x):
        if len(nx.maximal_matching(x.graph)) > x.k:
            return problems.ZeroOneProgramming(1, [({1: 1}, 2)])
        variable = {v: i for i, v in enumerate(x.graph, 1)}
        rows = [({variable[u]: 1, variable[v]: 1}, 1) for u, v in x.graph.edges]
        rows.append(({i: -x.weights[v] for v, i in variable.items()}, -x.k))
        return problems.ZeroOneProgramming(len(variable), rows)

    def bad(self):
        return WeightedCover(nx.path_graph(2), {0: 0, 1: 1}, 0)
