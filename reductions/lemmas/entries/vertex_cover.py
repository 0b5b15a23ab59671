"""Vertex cover and the fitting of threshold functions."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any

import networkx as nx

from reductions.catalog.claim import step
from reductions.catalog.entries.vertex_cover_to_threshold_fit import VertexCoverToThresholdFit
from reductions.instances.hypotheses import Threshold
from reductions.instances.problems import VertexCover
from reductions.instances.sample import Sample, unit_vectors
from reductions.lemmas.entries import anthony
from reductions.lemmas.entries.subjects import AboutReduction
from reductions.lemmas.lemma import Lemma

_WORKED_EXAMPLE = (
    "10001000 01000100 00100010 00010001",
    "11000000 00001100 01100000 00000110 10100000 00001010 10010000 00001001",
)
_ARBITRARY_FUNCTIONS = 6


def _size_of_sample(graph: nx.Graph) -> int:
    return int(2 * graph.number_of_edges() + len(graph))


class CoverAndThresholds(AboutReduction, id="anthony-11.2"):
    """A graph with n vertices and r edges has a vertex cover of size at most k iff some threshold
    function has sample error at most k/(2r + n) on its sample.
    """

    over = VertexCover
    reduction = VertexCoverToThresholdFit()
    reference = anthony("Lemma 11.2 and Theorem 11.1")
    exhaustive, random, size = 6, 60, 10

    def examples(self) -> list[VertexCover]:
        return [VertexCover(nx.Graph([(1, 2), (2, 3), (1, 4), (1, 3)]), 2)]

    def functions(self, instance: VertexCover) -> Iterator[Threshold]:
        """Those that fit the sample, and some that need not."""
        yield from self.hypotheses(instance)
        for _ in range(_ARBITRARY_FUNCTIONS):
            threshold, *weights = self.rng.choices(range(-4, 5), k=2 * len(instance.graph) + 1)
            yield Threshold(weights, threshold)

    @step
    def size_of_sample(self, instance: VertexCover) -> bool:
        """The sample has 2r + n different examples, each of 2n coordinates."""
        sample, graph = self.target.sample, instance.graph
        different = len(set(sample.examples))
        return len(sample) == different == _size_of_sample(graph) and (
            sample.dimension == 2 * len(graph)
        )

    @step
    def worked_example(self, instance: VertexCover) -> bool:
        """The report's graph on four vertices gives the twelve examples that it lists."""
        self.assume(instance in self.examples() and list(instance.graph) == [1, 2, 3, 4])
        positive, negative = (rows.split() for rows in _WORKED_EXAMPLE)
        printed = Sample(8, [(row, row in positive) for row in positive + negative])
        return sorted(self.target.sample.examples) == sorted(printed.examples)

    @step(each="functions")
    def weight_inequality(self, instance: VertexCover, h: Threshold) -> bool:
        """If h accepts the examples of both ends of an edge, their four weights add up to at
        least 2θ, so h accepts one of the edge's two examples.
        """
        n, w = len(instance.graph), h.weights
        place = {v: i for i, v in enumerate(instance.graph)}
        negatives = self.target.sample.points(False)
        accepted = [x for x in self.target.sample.points(True) if h(x)]
        edges = [(place[u], place[v]) for u, v in instance.graph.edges]
        edges = [edge for edge in edges if all(any(x >> i & 1 for x in accepted) for i in edge)]
        self.assume(edges)
        for i, j in edges:
            four = (1 << i | 1 << j) * (1 | 1 << n)
            weight = w[i] + w[j] + w[n + i] + w[n + j]
            if weight < 2 * h.threshold or not any(h(x) for x in negatives if x & four == x):
                return False
        return True

    @step(each="functions")
    def extracted_set_covers(self, instance: VertexCover, h: Threshold) -> bool:
        """A vertex for each example that h gets wrong makes a vertex cover."""
        chosen = self.reduction.backward(instance, h)
        self.note(extracted=chosen)
        return all(u in chosen or v in chosen for u, v in instance.graph.edges)

    @step(each="functions")
    def extracted_set_is_small(self, instance: VertexCover, h: Threshold) -> bool:
        """That set has no more vertices than h makes errors."""
        chosen, errors = self.reduction.backward(instance, h), self.target.sample.errors(h)
        self.note(extracted=chosen, errors=errors)
        return bool(len(chosen) <= errors)

    @step(each="witnesses")
    def weights_err_on_cover(self, instance: VertexCover, cover: set[Any]) -> bool:
        """Weights of −1 on a cover and +1 elsewhere, with θ = 1, are wrong on the positive
        examples of the cover's vertices and on no others.
        """
        h, unit = self.reduction.forward(instance, cover), unit_vectors(instance.graph)
        wrong = {x for x, label in self.target.sample.examples if h(x) != label}
        return wrong == {unit[v] | unit[v] << len(unit) for v in cover}

    @step
    def optima_are_equal(self, instance: VertexCover) -> bool:
        """The fewest errors of any threshold function is the size of the smallest cover."""
        cover, errors = self.optimum(instance), self.optimum(self.target)
        self.note(smallest_cover=cover, fewest_errors=errors)
        return bool(cover == errors)


class CoverAndThresholdsAsPrinted(Lemma, id="anthony-11.2-as-printed"):
    """A graph with n vertices has a vertex cover of size at most k iff some threshold function
    has sample error at most k/(2n) on its sample.
    """

    over = VertexCover
    reference = anthony("Lemma 11.2")
    expected, corrected = "violated", "anthony-11.2"

    def accepts(self, instance: VertexCover) -> bool:
        return len(instance.graph) > 0

    def rate(self, instance: VertexCover) -> Fraction:
        return Fraction(instance.k, 2 * len(instance.graph))

    def meets_rate(self, instance: VertexCover) -> bool:
        target = CoverAndThresholds.reduction.construct(instance)
        least = Fraction(self.optimum(target) or 0, len(target.sample))
        self.note(smallest_cover=self.optimum(instance), least_sample_error=least)
        self.note(printed_rate=self.rate(instance))
        return least <= self.rate(instance)

    @step
    def cover_gives_function(self, instance: VertexCover) -> bool:
        """If there is such a cover, there is such a function."""
        self.assume(self.is_yes(instance))
        return self.meets_rate(instance)

    @step
    def function_gives_cover(self, instance: VertexCover) -> bool:
        """If there is such a function, there is such a cover."""
        self.assume(self.meets_rate(instance))
        return self.is_yes(instance)


class ExtractionAsPrinted(Lemma, id="anthony-11.2-proof-as-printed"):
    """Let h make at most k errors. Take i if h rejects e(i, n+i), and one of i and j for any
    i ≠ j where h accepts e(i, j) or e(n+i, n+j). This takes at most k vertices.
    """

    over = VertexCover
    reference = anthony("proof of Lemma 11.2")
    expected, corrected = "violated", "anthony-11.2"

    def hypotheses(self, instance: VertexCover) -> list[Threshold]:
        return self.some_witnesses(CoverAndThresholds.reduction.construct(instance))

    def pairs(self, graph: nx.Graph) -> Any:
        return combinations(graph, 2)

    @step(each="hypotheses")
    def extracted_set_is_small(self, instance: VertexCover, h: Threshold) -> bool:
        """With the best choice of i or j each time, the set has at most k vertices."""
        graph, n = instance.graph, len(instance.graph)
        unit = unit_vectors(graph)
        taken = {v for v in graph if not h(unit[v] | unit[v] << n)}
        points = {(u, v): unit[u] | unit[v] for u, v in self.pairs(graph)}
        accepted = [pair for pair, x in points.items() if h(x) or h(x << n)]
        rest = nx.Graph(pair for pair in accepted if taken.isdisjoint(pair))
        fewest = len(taken) + (self.optimum(VertexCover(rest, 0)) or 0)
        self.note(vertices_taken=fewest)
        return fewest <= instance.k
