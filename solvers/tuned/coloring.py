from typing import Any

from reductions.instances.problems import Coloring
from reductions.solvers.methods.coloring import Colouring
from reductions.solvers.run import No, Run
from reductions.solvers.tuned.vertex_cover import numbered_edges


def decide(instance: Coloring, run: Run) -> dict[Any, int] | No:
    graph = instance.graph
    method = run.remember(
        (Coloring, graph), lambda: Colouring(len(graph), numbered_edges(graph), run)
    )
    colours = method.solve(instance.k, "vertices")
    return colours if isinstance(colours, No) else dict(zip(graph, colours, strict=True))
