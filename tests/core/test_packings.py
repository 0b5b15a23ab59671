from itertools import product
from random import Random

import pytest

from reductions import Problem, solve
from reductions.fields import Number, Numbers
from reductions.logic import all_of, if_else, total
from reductions.shapes import Labelling
from reductions.solvers import packings


class Bins(Problem):
    sizes: Numbers
    least: Number
    most: Number
    twist: Number = 0

    def witness(self):
        return Labelling(range(len(self.sizes)), 4)

    def verify(self, bin_of):
        sizes = list(enumerate(self.sizes))
        loads = [total(if_else(bin_of[i] == b, x, 0) for i, x in sizes) for b in range(4)]
        # Each twist makes the bins or the items differ, which a packing could not show.
        twists = [True, loads[0] <= self.most - 2, bin_of[0] == bin_of[1], loads[3] >= loads[2] + 2]
        return all_of([twists[self.twist], *((x >= self.least) & (x <= self.most) for x in loads)])


@pytest.mark.parametrize("engine", ["pysat", "ortools"])
def test_packings_agree_with_brute_force(engine, monkeypatch):
    real, answers, rng = packings.decide, [], Random(engine)
    monkeypatch.setattr(packings, "decide", lambda *x: answers.append(real(*x)) or answers[-1])
    for _ in range(120):
        sizes = [rng.randint(0, 7) for _ in range(rng.randint(4, 5))]
        most = max(sizes) + rng.randint(0, 3)
        instance = Bins(sizes, rng.randint(0, min(most, 4)), most, rng.choice((0, 0, 0, 1, 2, 3)))
        candidates = (dict(enumerate(x)) for x in product(range(4), repeat=len(sizes)))
        expected = "yes" if any(map(instance.verify, candidates)) else "no"
        assert solve(instance, engine=engine).answer == expected, instance
    assert {type(x).__name__ for x in answers} == {"dict", "No"}
