"""A cover by cliques is a colouring of the complement."""

from collections.abc import Iterator
from typing import Any

from reductions.instances.problems import CliqueCover
from reductions.solvers.methods.coloring import Coloring
from reductions.solvers.run import No, Run


def decide(instance: CliqueCover, run: Run) -> dict[Any, int] | No:
    graph = instance.graph

    def apart() -> Iterator[tuple[int, int]]:
        vertices = list(graph)
        for j, v in enumerate(vertices):
            run.budget.spend(j / 2)
            near = set(graph[v])
            yield from ((i, j) for i in range(j) if vertices[i] not in near)

    method = run.remember((CliqueCover, graph), lambda: Coloring(len(graph), apart(), run))
    cliques = method.solve(instance.k, "vertices")
    return cliques if isinstance(cliques, No) else dict(zip(graph, cliques, strict=True))
