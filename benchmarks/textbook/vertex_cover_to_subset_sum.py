from reductions import Reduction, problems


class VertexCoverToSubsetSum(Reduction):
    """G has a cover of size k iff its base-4 incidence numbers can add up to k, 2, 2, ..., 2.

    There is a digit for each edge, and a leading one that counts vertices. A vertex has a 1 there
    and at each of its edges. Each edge also has a number with a 1 at its own digit only.
    """

    source = problems.VertexCover
    target = problems.SubsetSum

    def construct(self, instance):
        if instance.k < 0:
            return problems.SubsetSum([], 1)
        edges = list(instance.graph.edges)
        top = 4 ** len(edges)
        weight = dict.fromkeys(instance.graph, top)
        slack = []
        for i, (u, v) in enumerate(edges):
            weight[u] += 4**i
            weight[v] += 4**i
            slack.append(4**i)
        k = min(instance.k, len(weight))
        return problems.SubsetSum(list(weight.values()) + slack, k * top + 2 * sum(slack))

    def forward(self, instance, cover):
        vertices = list(instance.graph)
        full = set(cover)
        for v in vertices:  # the sum asks for exactly k vertices
            if len(full) < instance.k:
                full.add(v)
        positions = {i for i, v in enumerate(vertices) if v in full}
        for i, (u, v) in enumerate(instance.graph.edges):
            if not (u in full and v in full):
                positions.add(len(vertices) + i)
        return positions

    def backward(self, instance, positions):
        return {v for i, v in enumerate(instance.graph) if i in positions}
