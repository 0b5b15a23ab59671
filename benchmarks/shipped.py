"""Encodings that ship in CNFgen, PySAT and dwave-networkx, called as their documentation shows.

Every penalty is left at its default. `accepts` leaves out only what a function is documented, or
written, to refuse, and the empty graph, for which dimod's samplers have no sample to give.
"""

from itertools import combinations
from typing import Annotated

import cnfgen
import dimod
import dwave_networkx as dnx
import networkx as nx
from pysat.card import CardEnc
from pysat.card import EncType as Card
from pysat.formula import CNF
from pysat.pb import EncType as Weighted
from pysat.pb import PBEnc

from reductions import Problem, Reduction, problems
from reductions.fields import (
    AtLeast,
    AtMost,
    Bound,
    Graph,
    Integer,
    NumberList,
    Variables,
    VertexWeights,
    Weights,
)
from reductions.logic import count, every, has, total
from reductions.shapes import EdgeSubset, Subset

# Problems that are not built in.


class PerfectMatching(Problem):
    graph: Graph

    def witness(self):
        return EdgeSubset(self.graph)

    def verify(self, edges):
        return every(self.graph, lambda v: count(edges, lambda edge: v in edge) == 1)


class PerfectCode(Problem):
    graph: Graph

    def witness(self):
        return Subset(self.graph)

    def verify(self, code):
        return every(self.graph, lambda v: count(has(code, u) for u in [v, *self.graph[v]]) == 1)


class MaximalMatching(Problem):
    graph: Graph

    def witness(self):
        return EdgeSubset(self.graph)

    def verify(self, edges):
        load = {v: count(edges, lambda edge, v=v: v in edge) for v in self.graph}
        is_matching = every(load.values(), lambda x: x <= 1)
        return is_matching & every(self.graph.edges, lambda u, v: load[u] + load[v] >= 1)


class SmallestMaximalMatching(MaximalMatching):
    k: AtMost

    def verify(self, edges):
        return super().verify(edges) & (count(edges, lambda edge: True) <= self.k)


class WeightedIndependentSet(Problem):
    graph: Graph
    weights: VertexWeights
    k: AtLeast

    def witness(self):
        return Subset(self.graph)

    def verify(self, chosen):
        apart = every(self.graph.edges, lambda u, v: has(chosen, u) + has(chosen, v) <= 1)
        return apart & (total(chosen, self.weights.get) >= self.k)


class Frustration(Problem):
    """Friends (above 0) should share a side, and enemies should not. A weight is 1 or -1."""

    graph: Graph
    signs: Annotated[dict, Weights(least=-1, on_edges=True)]
    k: Annotated[int, Bound(ceiling=lambda signs: len(signs))]

    def witness(self):
        return Subset(self.graph)

    def verify(self, side):
        wrong = ((has(side, u) == has(side, v)) != (s > 0) for (u, v), s in self.signs.items())
        return count(wrong) <= self.k


class Cardinality(Problem):
    """Some of the variables are forced to be true. Can exactly so many be true in all?"""

    variables: Variables
    forced: Annotated[int, Integer(ceiling=lambda variables: variables)]
    bound: Annotated[int, Integer(ceiling=lambda variables: variables)]

    def witness(self):
        return Subset(range(1, self.variables + 1))

    def verify(self, true):
        forced = every(range(1, self.forced + 1), lambda x: has(true, x))
        return forced & (count(true, lambda x: True) == self.bound)


class WeightedSum(problems.SubsetSum):
    numbers: Annotated[tuple, NumberList(least=1)]


# CNFgen numbers the vertices from 1, and names its variables.


class FromCnfgen(Reduction):
    target = CNF

    def construct(self, instance):
        formula = self.formula(instance)
        cnf = CNF(from_clauses=[list(clause) for clause in formula.clauses()])
        cnf.nv = formula.number_of_variables()
        return cnf

    def graph(self, instance):
        return nx.convert_node_labels_to_integers(instance.graph, first_label=1)


class CnfgenColoring(FromCnfgen):
    source, preserves = problems.Coloring, "count"

    def formula(self, instance):
        return cnfgen.GraphColoringFormula(self.graph(instance), instance.k)


class CnfgenClique(FromCnfgen):
    source, encode = problems.Clique, staticmethod(cnfgen.CliqueFormula)

    def accepts(self, instance):
        return instance.k >= 0

    def formula(self, instance):
        return self.encode(self.graph(instance), instance.k)


class CnfgenBinaryClique(CnfgenClique):
    encode = staticmethod(cnfgen.BinaryCliqueFormula)

    def accepts(self, instance):
        return instance.k >= 1 and len(instance.graph) >= 1


class CnfgenDominatingSet(FromCnfgen):
    source, alternative = problems.DominatingSet, False

    def accepts(self, instance):
        return instance.k >= 1

    def formula(self, instance):
        return cnfgen.DominatingSet(self.graph(instance), instance.k, self.alternative)


class CnfgenDominatingSetAlternative(CnfgenDominatingSet):
    alternative = True


class CnfgenPerfectMatching(FromCnfgen):
    source, preserves = PerfectMatching, "count"

    def formula(self, instance):
        return cnfgen.PerfectMatchingPrinciple(self.graph(instance))


class CnfgenTiling(FromCnfgen):
    source, preserves = PerfectCode, "count"

    def formula(self, instance):
        return cnfgen.Tiling(self.graph(instance))


# PySAT.


class CardSequentialCounter(Reduction):
    source, target, encoding = Cardinality, CNF, Card.seqcounter

    def accepts(self, instance):
        return max(instance.forced, instance.bound) <= instance.variables

    def construct(self, instance):
        literals = list(range(1, instance.variables + 1))
        cnf = CardEnc.equals(literals, instance.bound, encoding=self.encoding)
        cnf.extend([x] for x in range(1, instance.forced + 1))
        cnf.nv = max(cnf.nv, instance.variables)
        return cnf

    def backward(self, instance, model):
        return {x for x in range(1, instance.variables + 1) if model[x]}


class CardSortingNetwork(CardSequentialCounter):
    encoding = Card.sortnetwrk


class CardCardinalityNetwork(CardSequentialCounter):
    encoding = Card.cardnetwrk


class CardTotalizer(CardSequentialCounter):
    encoding = Card.totalizer


class CardModuloTotalizer(CardSequentialCounter):
    encoding = Card.mtotalizer


class CardKModuloTotalizer(CardSequentialCounter):
    encoding = Card.kmtotalizer


class PbBest(Reduction):
    source, target, encoding = WeightedSum, CNF, Weighted.best

    def accepts(self, instance):
        """Some numbers, all of them small: several of these encodings are unary."""
        return bool(instance.numbers) and max(*instance.numbers, instance.total) < 1 << 12

    def construct(self, instance):
        weights = list(instance.numbers)
        literals = list(range(1, len(weights) + 1))
        cnf = PBEnc.equals(literals, weights, instance.total, encoding=self.encoding)
        cnf.nv = max(cnf.nv, len(weights))
        return cnf

    def backward(self, instance, model):
        return {i for i in range(len(instance.numbers)) if model[i + 1]}


class PbBdd(PbBest):
    encoding = Weighted.bdd


class PbAdder(PbBest):
    encoding = Weighted.adder


class PbBinaryMerge(PbBest):
    encoding = Weighted.binmerge


class PbNative(PbBest):
    encoding = Weighted.native


# dwave-networkx hands its model to a sampler, and decodes the sample that comes back.


class Stand(dimod.Sampler):
    """Keeps the model that it is given, and answers with a sample that was chosen beforehand."""

    parameters = properties = None

    def __init__(self, answer=None):
        self.answer = answer

    def sample(self, bqm):
        self.bqm = bqm
        answer = self.answer or dict.fromkeys(bqm.variables, 1)
        return dimod.SampleSet.from_samples(answer, bqm.vartype, energy=0, sort_labels=False)


class FromDwave(Reduction):
    target, preserves = dimod.BinaryQuadraticModel, "optimum"

    def accepts(self, instance):
        return len(instance.graph) > 0

    def graph(self, instance):
        return instance.graph

    def construct(self, instance):
        self.solve_with(self.graph(instance), stand := Stand())
        return stand.bqm

    def backward(self, instance, sample):
        return self.solve_with(self.graph(instance), Stand(sample))


class DwaveIndependentSet(FromDwave):
    source, solve_with = problems.IndependentSet, staticmethod(dnx.maximum_independent_set)

    def source_optimum(self, instance, energy):
        return -energy


class DwaveClique(DwaveIndependentSet):
    source, solve_with = problems.Clique, staticmethod(dnx.maximum_clique)


class DwaveVertexCover(FromDwave):
    source, solve_with = problems.VertexCover, staticmethod(dnx.min_vertex_cover)


class DwaveWeightedIndependentSet(FromDwave):
    source = WeightedIndependentSet

    def accepts(self, instance):
        """Some weight is positive: the function divides by the largest."""
        return any(instance.weights.values())

    def graph(self, instance):
        graph = nx.Graph(instance.graph)
        nx.set_node_attributes(graph, dict(instance.weights), "weight")
        return graph

    def solve_with(self, graph, sampler):
        return dnx.maximum_weighted_independent_set(graph, "weight", sampler)


class DwaveMaxCut(FromDwave):
    source, solve_with = problems.MaxCut, staticmethod(dnx.weighted_maximum_cut)

    def graph(self, instance):
        graph = nx.Graph(instance.graph)
        nx.set_edge_attributes(graph, dict(instance.weights), "weight")
        return graph


class DwaveStructuralImbalance(FromDwave):
    source = Frustration

    def graph(self, instance):
        graph = nx.Graph(instance.graph)
        signs = {edge: 1 if sign > 0 else -1 for edge, sign in instance.signs.items()}
        nx.set_edge_attributes(graph, signs, "sign")
        return graph

    def solve_with(self, graph, sampler):
        return {v for v, side in dnx.structural_imbalance(graph, sampler)[1].items() if side}


class DwaveMinVertexColor(FromDwave):
    source, solve_with = problems.Coloring, staticmethod(dnx.min_vertex_color)


class DwaveMaximalMatching(Reduction):
    source, target, preserves = MaximalMatching, dimod.BinaryQuadraticModel, "optimum"

    def construct(self, instance):
        return dnx.maximal_matching_bqm(instance.graph)

    def backward(self, instance, sample):
        return [tuple(edge) for edge, chosen in sample.items() if chosen]


class DwaveMinMaximalMatching(DwaveMaximalMatching):
    source = SmallestMaximalMatching

    def construct(self, instance):
        return dnx.min_maximal_matching_bqm(instance.graph)


class DwaveTravelingSalesperson(FromDwave):
    source = problems.TravelingSalesman

    def accepts(self, instance):
        """At least 3 cities, with positive distances that are the same both ways."""
        d = instance.distances
        return len(d) >= 3 and all(
            0 < d[i][j] == d[j][i] for i, j in combinations(range(len(d)), 2)
        )

    def graph(self, instance):
        d = instance.distances
        return nx.Graph((i, j, {"weight": d[i][j]}) for i, j in combinations(range(len(d)), 2))

    solve_with = staticmethod(dnx.traveling_salesperson)
