from typing import Any

from reductions.instances.problems import FeedbackVertexSet
from reductions.solvers.methods.feedback import Feedback
from reductions.solvers.run import No, Run
from reductions.solvers.tuned.vertex_cover import numbered_edges


def decide(instance: FeedbackVertexSet, run: Run) -> set[Any] | No:
    graph = instance.graph

    def prepare() -> Feedback:
        arcs = numbered_edges(graph)
        return Feedback(arcs, [tail for tail, _ in arcs], len(graph), run)

    removed = run.remember((FeedbackVertexSet, graph), prepare).within(instance.k)
    return removed if isinstance(removed, No) else {v for i, v in enumerate(graph) if i in removed}
