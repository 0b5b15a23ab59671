"""Two correct reductions, written so that ``reductions prove`` can run them as well."""

from reductions import Reduction, problems
from reductions.logic import graph_of, non_edges


class CoverToIndependentSet(Reduction):
    """G has a cover of size at most k iff it has an independent set of size at least n - k."""

    source = problems.VertexCover
    target = problems.IndependentSet

    def construct(self, instance):
        return problems.IndependentSet(instance.graph, len(instance.graph) - instance.k)

    def forward(self, instance, cover):
        return set(instance.graph) - cover

    def backward(self, instance, independent):
        return set(instance.graph) - independent


class CoverToClique(CoverToIndependentSet):
    """G has a cover of size at most k iff its complement has a clique of size at least n - k."""

    target = problems.Clique

    def construct(self, instance):
        complement = graph_of(instance.graph, non_edges(instance.graph))
        return problems.Clique(complement, len(instance.graph) - instance.k)
