from typing import Any

from reductions.instances.fields import Graph, Parts
from reductions.instances.problem import Problem
from reductions.instances.shapes import Labelling


class Coloring(Problem):
    """Can each vertex get one of k colours so that adjacent vertices differ?"""

    graph: Graph
    k: Parts

    def witness(self) -> Labelling:
        return Labelling(self.graph, self.k)

    def verify(self, colour: dict[Any, int]) -> bool:
        return all(colour[u] != colour[v] for u, v in self.graph.edges)
