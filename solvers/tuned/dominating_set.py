"""A dominating set meets every closed neighbourhood."""

from typing import Any

from reductions.instances.problems import DominatingSet
from reductions.solvers.methods.covering import meet_all
from reductions.solvers.run import No, Run


def decide(instance: DominatingSet, run: Run) -> set[Any] | No:
    graph = instance.graph
    key = DominatingSet, graph
    return meet_all(key, graph, lambda: ([v, *graph[v]] for v in graph), instance.k, run)
