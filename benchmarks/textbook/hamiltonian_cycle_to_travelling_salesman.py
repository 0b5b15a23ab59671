from reductions import Problem, Reduction, problems
from reductions.fields import AtMost, Data
from reductions.shapes import Permutation


class TravellingSalesman(Problem):
    """Does a round trip through all the cities of a distance matrix cost at most the budget?"""

    distance: Data
    budget: AtMost

    def witness(self):
        return Permutation(range(len(self.distance)))

    def verify(self, tour):
        n = len(tour)
        cost = sum(self.distance[tour[i]][tour[(i + 1) % n]] for i in range(n))
        return cost <= self.budget


class HamiltonianCycleToTravellingSalesman(Reduction):
    """G is Hamiltonian iff a tour costs at most n when edges cost 1 and non-edges cost 2."""

    source = problems.HamiltonianCycle
    target = TravellingSalesman

    def construct(self, instance):
        graph = instance.graph
        cities = list(graph)
        distance = [
            [0 if u == v else 1 if graph.has_edge(u, v) else 2 for v in cities] for u in cities
        ]
        # Fewer than three vertices make no cycle, so no tour may be affordable.
        budget = len(cities) if len(cities) >= 3 else -1
        return TravellingSalesman(distance, budget)

    def forward(self, instance, cycle):
        number = {v: i for i, v in enumerate(instance.graph)}
        return [number[v] for v in cycle]

    def backward(self, instance, tour):
        cities = list(instance.graph)
        return [cities[i] for i in tour]
