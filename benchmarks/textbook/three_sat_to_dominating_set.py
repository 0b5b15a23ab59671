import networkx as nx

from reductions import Reduction, problems


class ThreeSatToDominatingSet(Reduction):
    """A formula on n variables is satisfiable iff n vertices dominate its gadget graph.

    Each variable is a triangle of its two literals and a spare vertex. Each clause is a vertex
    joined to its literals.
    """

    source = problems.ThreeSat
    target = problems.DominatingSet

    def construct(self, instance):
        graph = nx.Graph()
        for x in range(1, instance.variables + 1):
            nx.add_cycle(graph, [("literal", x), ("literal", -x), ("spare", x)])
        for j, clause in enumerate(instance.clauses):
            for literal in clause:
                graph.add_edge(("clause", j), ("literal", literal))
        return problems.DominatingSet(graph, instance.variables)

    def forward(self, instance, assignment):
        return {("literal", x if value else -x) for x, value in assignment.items()}

    def backward(self, instance, dominating):
        return {x: ("literal", x) in dominating for x in range(1, instance.variables + 1)}
