from reductions import (
    Reduction,
    problems,
    verify,
)
from reductions.round_trips import plan
from reductions.round_trips.growth import assess
from reductions.search.tally import Tally


def points(length, seconds):
    sizes = (4, 6, 8, 10, 13)
    return [
        (n, Tally(1, source_length=3 * n, target_length=length(n), construct_seconds=seconds(n)))
        for n in sizes
    ]


def test_growth():
    cubic = assess(points(lambda n: 9 * n**3, lambda n: 1e-5 * n**3))
    assert (cubic.size_exponent, cubic.time_exponent, cubic.warning) == (3, 3, None)
    assert "size looks exponential" in assess(points(lambda n: 2**n, lambda n: 1e-6)).warning
    assert "time looks exponential" in assess(points(lambda n: n, lambda n: 1e-6 * 2**n)).warning
    assert "does not grow" in assess(points(lambda n: 3, lambda n: 1e-6)).warning


def test_a_brute_force_reduction_is_flagged(monkeypatch):
    monkeypatch.setattr(plan, "_LISTED_UP_TO", 3)
    monkeypatch.setattr(plan, "_RANDOM_COUNT", 16)

    class Cheat(Reduction):
        source = target = problems.Partition

        def construct(self, instance):
            sums = [0]
            for number in instance.numbers:
                sums += [x + 2 * number for x in sums]
            return problems.Partition([1, 1] if sum(instance.numbers) in sums else [1])

    result = verify(Cheat, size=17)
    assert result.counterexample is None
    assert "Warning" in str(result)
