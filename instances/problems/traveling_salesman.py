from reductions.instances.fields import AtMost, Distances
from reductions.instances.problem import Problem
from reductions.instances.shapes import Permutation


class TravelingSalesman(Problem):
    """Is there a round trip through the cities 0..n-1, once each, of length at most k?

    ``distances[i][j]`` is from i to j, and may differ from the way back.
    """

    distances: Distances
    k: AtMost

    def witness(self) -> Permutation:
        return Permutation(range(len(self.distances)))

    def verify(self, tour: list[int]) -> bool:
        return sum(self.distances[tour[i - 1]][tour[i]] for i in range(len(tour))) <= self.k
