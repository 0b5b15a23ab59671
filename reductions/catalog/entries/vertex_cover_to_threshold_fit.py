from typing import Any

import networkx as nx

from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import Threshold
from reductions.instances.logic import edges_of, has, if_else, image, joined, not_, select, some
from reductions.instances.problems import ThresholdFit, VertexCover
from reductions.instances.sample import Sample, unit_vectors, variable_names


class VertexCoverToThresholdFit(Reduction):
    """A graph has a vertex cover of size at most k iff some threshold function gets at most k of
    the 2r + n examples wrong, for n vertices and r edges.

    Each vertex v has two coordinates, v and v'. The point with ones at v and v' is positive. For
    each edge uv, the points with ones at u and v, and at u' and v', are negative.
    """

    source = VertexCover
    target = ThresholdFit
    reference = "Anthony (2002), Lemma 11.2, where the rate k/(2n) is a misprint for k/(2r + n)"

    @staticmethod
    def overhead(vertices: int, edges: int, k: int) -> dict[str, int]:
        return {"coordinates": 2 * vertices, "examples": 2 * edges + vertices, "k": k}

    def construct(self, instance: VertexCover) -> ThresholdFit:
        graph, n = instance.graph, len(instance.graph)
        edges = edges_of(graph)
        unit = unit_vectors(graph, more=edges, copies=2)
        examples = joined(
            [(unit[v] | unit[v] << n, True) for v in graph],
            image(edges, lambda u, v: (unit[u] | unit[v], False)),
            image(edges, lambda u, v: ((unit[u] | unit[v]) << n, False)),
        )
        names = variable_names(graph)
        return ThresholdFit(Sample(2 * n, examples, names + [f"{x}'" for x in names]), instance.k)

    def forward(self, instance: VertexCover, cover: set[Any]) -> Threshold:
        """Weights of -1 on the cover and +1 elsewhere are wrong on the cover's positives alone."""
        weights = [if_else(has(cover, v), -1, 1) for v in instance.graph]
        return Threshold(weights + weights, 1)

    def backward(self, instance: VertexCover, h: Threshold) -> Any:
        """Take one vertex for each wrong example: its own, or the first end of its edge."""
        graph, n = instance.graph, len(instance.graph)
        unit = unit_vectors(graph)

        def blamed(u: Any) -> Any:
            def wrong_on_edge(v: Any) -> Any:
                point = unit[u] | unit[v]
                return unit[u] < unit[v] and h(point) | h(point << n)

            return not_(h(unit[u] | unit[u] << n)) | some(graph[u], wrong_on_edge)

        return select(graph, blamed)

    def example(self) -> VertexCover:
        return VertexCover(nx.Graph([(1, 2), (2, 3), (1, 4), (1, 3)]), 2)
