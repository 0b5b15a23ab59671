import networkx as nx

from reductions import Problem, Reduction, problems, solve
from reductions.logic import all_of, count, lookup, not_
from reductions.shapes import Permutation


class ConsecutiveOnes(Problem):
    rows: tuple[tuple[bool, ...], ...]
    columns: int
    k: int

    def witness(self):
        return Permutation(range(self.columns), self.k)

    def verify(self, chosen):
        def one_run(row):
            cells = [False, *(lookup(row, column) for column in chosen)]
            return count(cells[i] & not_(cells[i - 1]) for i in range(1, len(cells))) <= 1

        return all_of(map(one_run, self.rows))


class Faulty(Reduction):
    source = problems.HamiltonianPath
    target = ConsecutiveOnes

    def construct(self, instance):
        edges = list(instance.graph.edges)
        rows = [[v in edge for edge in edges] for v in instance.graph]
        return ConsecutiveOnes(rows, len(edges), max(len(instance.graph) - 1, 0))


class FaultyBackward(Faulty):
    """With no-instances set aside, the map is still wrong on some witnesses."""

    def accepts(self, instance):
        return len(instance.graph) >= 2 and solve(instance).answer == "yes"

    def backward(self, instance, columns):
        edges = list(instance.graph.edges)
        path = nx.Graph([edges[column] for column in columns])
        return list(nx.dfs_preorder_nodes(path, min(path, key=path.degree)))
