"""Wrong reductions that fail when the bound is at or past an end of its range."""

import networkx as nx

from reductions import Problem, Reduction, Sample, problems
from reductions.fields import AtMost
from reductions.logic import size, total
from reductions.shapes import Subset


class ReadsTheKthDegree(Reduction):
    """Looks up the k-th largest degree without asking whether there are k vertices."""

    source, target = problems.Clique, problems.IndependentSet

    def construct(self, x):
        degrees = sorted((degree for _, degree in x.graph.degree), reverse=True)
        if degrees and x.k > 0 and degrees[x.k - 1] < x.k - 1:
            return problems.IndependentSet(nx.Graph(), 1)
        return problems.IndependentSet(nx.complement(x.graph), x.k)

    def bad(self):
        return problems.Clique(nx.path_graph(2), 3)


class CheapPair(Problem):
    """Do at most two of the items, whose costs have either sign, cost at most k?"""

    costs: tuple[int, ...]
    k: AtMost

    def witness(self):
        return Subset(range(len(self.costs)))

    def verify(self, chosen):
        return (size(chosen) <= 2) & (total(chosen, lambda i: self.costs[i]) <= self.k)


class FloorIsTheCheapestItem(Reduction):
    """Takes the cheapest item as a floor for the cost, though two rebates add up to less."""

    source, target = CheapPair, problems.ZeroOneProgramming

    def construct(self, x):
        if x.k < min([0, *x.costs]):
            return problems.ZeroOneProgramming(1, [({1: 1}, 2)])
        costs = {i: -cost for i, cost in enumerate(x.costs, 1)}
        rows = [(costs, -x.k), (dict.fromkeys(costs, -1), -2)]
        return problems.ZeroOneProgramming(len(costs), rows)

    def bad(self):
        return CheapPair((-1, -1), -2)


class SlackSizedByTheElements(Reduction):
    """Gives the budget's slack enough bits for the number of elements, though k may be more."""

    source, target = problems.HittingSet, problems.ZeroOneProgramming

    def construct(self, x):
        variable = {e: i for i, e in enumerate(x.elements, 1)}
        n = len(variable)
        bits = n.bit_length() + 1
        spent = dict.fromkeys(variable.values(), 1) | {n + 1 + b: 2**b for b in range(bits)}
        rows = [({variable[e]: 1 for e in s}, 1) for s in x.sets]
        rows += [(spent, x.k), ({v: -c for v, c in spent.items()}, -x.k)]
        return problems.ZeroOneProgramming(n + bits, rows)

    def bad(self):
        return problems.HittingSet([0], [{0}], 5)


class OneErrorForEachPoint(Reduction):
    """Caps k at the number of points in the cube, though a repeated example errs repeatedly."""

    source = target = problems.MonomialFit

    def construct(self, x):
        return x.replace(k=min(x.k, 2**x.sample.dimension))

    def bad(self):
        return problems.MonomialFit(Sample(1, [((0,), True), ((0,), False)] * 3), 3)


class EveryVertexCostsOneArc(Reduction):
    """Caps k at n, the most that a feedback vertex set needs, though arcs may need far more."""

    source, target = problems.FeedbackArcSet, problems.FeedbackVertexSet

    def construct(self, x):
        return problems.FeedbackVertexSet(nx.line_graph(x.graph), min(x.k, len(x.graph)))

    def bad(self):
        return problems.FeedbackArcSet(nx.complete_graph(4, nx.DiGraph), 6)
