"""A permutation that is solved by its arcs, against trying every order."""

from itertools import pairwise, permutations
from random import Random

import pytest

from reductions import Problem
from reductions.fields import Matrix
from reductions.shapes import Permutation
from reductions.solvers import derived, tours
from reductions.solvers.run import No, Run


class Walk(Problem):
    costs: Matrix
    k: int

    def witness(self):
        return Permutation(range(len(self.costs)))


class Round(Walk):
    def verify(self, order):
        return sum(self.costs[order[i - 1]][order[i]] for i in range(len(order))) <= self.k


class Longest(Walk):
    def verify(self, order):
        return sum(self.costs[u][v] for u, v in pairwise(order)) >= self.k + 12


class Exact(Walk):
    def verify(self, order):
        steps = [self.costs[order[i - 1]][order[i]] for i in range(len(order))]
        return all(x != 3 for x in steps) and sum(steps) == self.k


class Bottleneck(Walk):
    def verify(self, order):
        return all(self.costs[u][v] <= self.k // 4 for u, v in pairwise(order))


class Anchored(Longest):
    def verify(self, order):
        return order[0] == 0 and sum(self.costs[u][v] for u, v in pairwise(order)) <= self.k


class Discounted(Walk):
    def verify(self, order):
        return (
            sum((i % 2 + 1) * self.costs[u][v] for i, (u, v) in enumerate(pairwise(order)))
            <= self.k
        )


class Skipping(Walk):
    def verify(self, order):
        return sum(self.costs[order[i - 2]][order[i]] for i in range(len(order))) <= self.k


class DearReturn(Walk):
    def verify(self, order):
        way = sum(self.costs[u][v] for u, v in pairwise(order))
        return way + 2 * self.costs[order[-1]][order[0]] <= self.k


TOURS, OTHERS = [Round, Longest, Exact, Bottleneck], [Anchored, Discounted, Skipping, DearReturn]


@pytest.mark.parametrize("kind", [*TOURS, *OTHERS])
def test_the_answer_is_that_of_trying_every_order(kind):
    rng, answers, recognised = Random(kind.__name__), set(), 0
    for _ in range(25):
        instance = kind([rng.choices(range(6), k=6) for _ in range(6)], rng.randrange(2, 14))
        run = Run(rng.choice(("pysat", "ortools")))
        found, model = derived.decide(instance, run), derived.Model(instance, run, True)
        answer = any(instance.verify(list(order)) for order in permutations(range(6)))
        assert (type(found) is not No) == answer
        assert not answer or instance.is_witness(instance.witness_shape.clean(found))
        recognised += bool(tours.tour_in(model.circuit, model.witness, model.verdict))
        answers.add(answer)
    assert len(answers) == 2
    assert recognised >= 15 if kind in TOURS else not recognised
