"""What the stored proofs for every size are about. A release certified all three."""

from reductions import Reduction, problems, step


class Right(Reduction):
    source, target = problems.VertexCover, problems.HittingSet

    def construct(self, instance):
        sets = [{u, v} for u, v in instance.graph.edges]
        return problems.HittingSet(list(instance.graph), sets, instance.k)

    def forward(self, instance, cover):
        return cover

    def backward(self, instance, chosen):
        return chosen

    @step
    def ends_differ(self, instance):
        """No edge is a loop."""
        return all(u != v for u, v in instance.graph.edges)


class WrongOnASmallGraph(Right):
    """On a graph in which every degree is 3, it takes the least of no numbers."""

    def construct(self, instance):
        graph = instance.graph
        if len(graph) > 0:
            min(graph.degree(v) for v in graph if graph.degree(v) != 3)
        return super().construct(instance)


class WrongOnAHugeGraph(Right):
    """The same, where every degree is 100,000."""

    def construct(self, instance):
        graph = instance.graph
        if len(graph) > 0:
            min(graph.degree(v) for v in graph if graph.degree(v) != 100_000)
        return super().construct(instance)
