import networkx as nx

from reductions import Problem, Reduction, problems
from reductions.fields import DiGraph
from reductions.shapes import Subset


class Kernel(Problem):
    """Is there an independent set that every other vertex has an arc into?"""

    graph: DiGraph

    def witness(self):
        return Subset(self.graph)

    def verify(self, kernel):
        for v in self.graph:
            absorbed = any(w in kernel for w in self.graph.successors(v))
            if v in kernel and absorbed:
                return False
            if v not in kernel and not absorbed:
                return False
        return True


class ThreeSatToKernel(Reduction):
    """A formula is satisfiable iff its digraph of 2-cycles and clause triangles has a kernel.

    Opposite literals point at each other. A clause is a directed triangle, all of whose corners
    point at the clause's literals.
    """

    source = problems.ThreeSat
    target = Kernel

    def construct(self, instance):
        digraph = nx.DiGraph()
        for x in range(1, instance.variables + 1):
            digraph.add_edge(("lit", x), ("lit", -x))
            digraph.add_edge(("lit", -x), ("lit", x))
        for j, clause in enumerate(instance.clauses):
            for i in range(3):
                corner = ("corner", j, i)
                digraph.add_edge(corner, ("corner", j, (i + 1) % 3))
                digraph.add_edges_from((corner, ("lit", lit)) for lit in clause)
        return Kernel(digraph)

    def forward(self, instance, assignment):
        kernel = set()
        for x, value in assignment.items():
            if value:
                kernel.add(("lit", x))
            else:
                kernel.add(("lit", -x))
        return kernel

    def backward(self, instance, kernel):
        assignment = dict.fromkeys(range(1, instance.variables + 1), False)
        for node in kernel:
            if node[0] == "lit" and node[1] > 0:
                assignment[node[1]] = True
        return assignment
