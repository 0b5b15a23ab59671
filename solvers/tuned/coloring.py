from typing import Any

from reductions.instances import problems
from reductions.solvers.methods.coloring import Coloring
from reductions.solvers.run import No, Run
from reductions.solvers.tuned.vertex_cover import numbered_edges


def decide(instance: problems.Coloring, run: Run) -> dict[Any, int] | No:
    graph = instance.graph
    method = run.remember(
        (Coloring, graph), lambda: Coloring(len(graph), numbered_edges(graph), run)
    )
    colours = method.solve(instance.k, "vertices")
    return colours if isinstance(colours, No) else dict(zip(graph, colours, strict=True))
