from itertools import product
from typing import Any

import networkx as nx

from reductions.catalog.entries.gadgets import edges_at, items_at
from reductions.catalog.reduction import Reduction
from reductions.instances.limits import MAX_ITEMS, within
from reductions.instances.logic import edges_of
from reductions.instances.problems import Coloring, ExactCover


class ColoringToExactCover(Reduction):
    """A graph is k-colourable iff some of the sets hold every element exactly once.

    The elements are the vertices, and each edge in each colour. For each vertex and colour, a set
    holds the vertex and its edges in that colour. An edge in a colour is also a set by itself, to
    be taken if neither end has the colour.
    """

    source = Coloring
    target = ExactCover
    reference = "Karp (1972), with single elements in place of his sets for edges"

    @staticmethod
    def overhead(vertices: int, edges: int, k: int) -> dict[str, int]:
        return {
            "elements": vertices + k * edges,
            "sets": k * (vertices + edges),
            "memberships": k * (vertices + 3 * edges),
        }

    def construct(self, instance: Coloring) -> ExactCover:
        graph, colours = instance.graph, range(instance.k)
        within(instance.k * (len(graph) + len(edges_of(graph))), MAX_ITEMS, "sets")
        painted = [("edge", *edge, c) for edge in edges_of(graph) for c in colours]
        choices = [
            {("vertex", v), *(("edge", *edge, c) for edge in edges)}
            for v, edges in edges_at(graph).items()
            for c in colours
        ]
        elements = [*(("vertex", v) for v in graph), *painted]
        return ExactCover(elements, [*choices, *({element} for element in painted)])

    def forward(self, instance: Coloring, colour: dict[Any, int]) -> set[int]:
        """Take each vertex in its colour, and each edge in the colours that its ends lack."""
        graph, colours = instance.graph, range(instance.k)
        taken = [colour[v] == c for v in graph for c in colours]
        taken += [c not in (colour[u], colour[v]) for u, v in edges_of(graph) for c in colours]
        return {place for place, is_taken in enumerate(taken) if is_taken}

    def backward(self, instance: Coloring, chosen: set[int]) -> dict[Any, int]:
        """Each vertex is in one chosen set, which has a colour."""
        return dict(items_at(chosen, product(instance.graph, range(instance.k))))

    def example(self) -> Coloring:
        return Coloring(nx.path_graph(3), 2)
