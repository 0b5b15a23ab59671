import itertools

import networkx as nx

from reductions import Reduction
from reductions.problems import DominatingSet, SetCover


class SetCoverToDominatingSet(Reduction):
    """k sets cover the elements iff k vertices dominate the split graph of sets and elements.

    The sets form a clique, and each is joined to its members.
    """

    source = SetCover
    target = DominatingSet

    def construct(self, instance):
        covered = set().union(*instance.sets)
        if any(e not in covered for e in instance.elements):
            return DominatingSet(nx.empty_graph(1), 0)  # some element is in no set
        if not instance.elements:
            return DominatingSet(nx.Graph(), instance.k)

        hubs = [("set", i) for i in range(len(instance.sets))]
        graph = nx.Graph(itertools.combinations(hubs, 2))
        for hub, members in zip(hubs, instance.sets, strict=True):
            graph.add_edges_from((hub, ("element", e)) for e in instance.elements if e in members)
        return DominatingSet(graph, instance.k)

    def forward(self, instance, chosen):
        return {("set", i) for i in chosen} if instance.elements else set()

    def backward(self, instance, dominating):
        chosen = set()
        for kind, name in dominating:
            if kind == "set":
                chosen.add(name)
            else:
                chosen.add(next(i for i, members in enumerate(instance.sets) if name in members))
        return chosen
