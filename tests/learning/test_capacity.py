from itertools import combinations, product
from math import log2
from random import Random

import pytest

from reductions import InputError
from reductions.learning import bounds, count_functions, growth_function, vcdim
from reductions.learning.capacity import truth_tables as tables
from reductions.learning.classes import class_named

SMALL = [
    (name, n)
    for name in (
        "monomial", "positive-monomial", "clause", "threshold", "2-term-dnf", "3-clause-cnf",
        "1-cnf", "2-dnf", "clause-assignment",
    )
    for n in (1, 2, 3)
]  # fmt: skip


def most_labellings(functions, points, m):
    masks = map(sum, combinations([1 << place for place in range(points)], m))
    return max(len({table & mask for table in functions}) for mask in masks)


def test_the_published_counts():
    assert [count_functions("threshold", n) for n in (1, 2, 3, 4)] == [4, 14, 104, 1882]
    assert [count_functions("monomial", n) for n in (1, 2, 3, 4)] == [4, 10, 28, 82]
    assert [count_functions("2-cnf", n) for n in (1, 2, 3, 4)] == [4, 16, 166, 4170]


def test_threshold_functions_are_those_with_small_weights():
    expected = {
        sum((a * (x & 1) + b * (x >> 1 & 1) + c * (x >> 2) >= goal) << x for x in range(8))
        for a, b, c, goal in product(range(-3, 4), repeat=4)
    }
    assert set(class_named("threshold").on(3).functions()) == expected


@pytest.mark.parametrize(
    ("name", "n", "expected"),
    [("threshold", n, n + 1) for n in range(1, 5)]
    + [("positive-monomial", n, n) for n in range(1, 7)],
)
def test_the_solver_settles_both_sides_of_the_papers_dimensions(name, n, expected):
    result = vcdim(name, n)
    assert result.dimension == expected
    assert f"sets of {expected + 1} points refuted" in result.evidence


@pytest.mark.parametrize(("name", "n"), SMALL)
def test_the_dimension_matches_brute_force_and_lies_within_the_known_range(name, n):
    functions, result = (
        class_named(name).on(n),
        vcdim(name, n, engine="ortools" if n == 2 else "auto"),
    )
    listed, domain, d = functions.functions(), functions.domain(), result.dimension
    chosen = sum(
        1 << i for i, x in enumerate(domain) if functions.point_text(x) in result.shattered
    )
    assert len({table & chosen for table in listed}) == 2**d
    if d < len(domain) and 2 ** (d + 1) <= len(listed):
        assert most_labellings(listed, len(domain), d + 1) < 2 ** (d + 1)
    assert functions.least_dimension <= d <= functions.most_dimension[0]
    slack = functions.log2_size - log2(len(listed))
    assert slack == pytest.approx(0) if functions.counted_exactly else slack > -1e-9
    for labels, hypothesis in result.hypotheses.items() if functions.on_cube else ():
        assert "".join(f"{hypothesis(point):d}" for point in result.shattered) == labels


@pytest.mark.parametrize(("name", "n"), [x for x in SMALL if x[1] == 3 - ("assign" in x[0])])
def test_the_growth_function_matches_brute_force(name, n):
    functions, result = class_named(name).on(n), growth_function(name, n)
    listed, points = functions.functions(), len(functions.domain())
    expected = [most_labellings(listed, points, m) for m in range(points + 1)]
    assert [value.labellings for value in result.values] == expected
    assert all(len(value.points) == value.m for value in result.values)
    assert all(x.labellings <= min(x.sauer, x.cover or x.sauer) for x in result.values)


def test_listed_classes():
    rng = Random(0)
    for size in (1, 3, 10, 40):
        functions = [rng.getrandbits(7) for _ in range(size)]
        expected = [most_labellings(functions, 7, m) for m in range(8)]
        assert tables.growth_function(functions, 7) == expected
        shattered = max(m for m in range(8) if expected[m] == 2**m)
        assert len(tables.largest_shattered(functions, 7)) == shattered


def test_a_time_out_gives_a_range():
    result = vcdim("3-term-dnf", 4, timeout=0)
    assert result.dimension is None and result.upper_bound >= 8 and "undecided" in str(result)


def test_every_bound_against_arithmetic_done_separately():
    # |H| = 1024, d = 10; ln 1200 = 7.090077, ln 1000 = 6.907755, ln 2 = 0.693147.
    result = bounds("positive-monomial", 10, 0.01, 0.001)
    assert [(x.setting[0], x.side[0], x.theorem, x.examples) for x in result.bounds] == [
        ("r", "u", "2.3", 1384),
        ("r", "u", "5.2", 31_401),
        ("r", "l", "5.4", 29),
        ("r", "l", "5.4", 346),
        ("a", "u", "2.2", 290_648),
        ("a", "u", "5.1", 96_061_176),
        ("a", "l", "5.3", 313),
        ("a", "l", "5.3", 48_298),
    ]
    assert (result.best("realizable", "lower"), result.best("realizable", "upper")) == (346, 1384)


@pytest.mark.parametrize(
    ("n", "epsilon", "delta", "refused"),
    [
        (5, 1 / 64, 0.001, [6]),
        (5, 0.01, 0.01, [2]),
        (5, 1 / 8, 0.001, [2, 6]),
        (5, 0.01, 1 / 4, [2, 6, 7]),
        (5, 3 / 4, 0.001, [2, 3, 6]),
        (1, 0.01, 0.001, [3]),
    ],
)
def test_each_range_is_open(n, epsilon, delta, refused):
    listed = bounds("positive-monomial", n, epsilon, delta).bounds
    assert [place for place, x in enumerate(listed) if x.refusal and x.value is None] == refused


@pytest.mark.parametrize("name", ["threshold", "3-term-dnf", "3-cnf", "clause-table", "clause"])
@pytest.mark.parametrize("n", [1, 4, 101, 5000])
def test_lower_bounds_stay_below_upper_bounds(name, n):
    result = bounds(name, n, 0.01, 0.005)
    assert result.dimension[0] <= result.dimension[1] <= result.log2_functions + 1e-9
    for setting in ("realizable", "agnostic"):
        assert result.best(setting, "lower") <= result.best(setting, "upper")


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: bounds("monomial", 5, 0.1, 0.3, theorem="5.3"), "delta < 1/4"),
        (lambda: bounds("monomial", 5, 0, 0.1), "0 < epsilon < 1"),
        (lambda: bounds("monomial", 5, 0.1, float("nan")), "0 < delta < 1"),
        (lambda: bounds("monomial", 5, 1e-200, 0.1), "too large"),
        (lambda: bounds("900-cnf", 5000, 0.1, 0.1), "too large"),
        (lambda: bounds("monomial", 0, 0.1, 0.1), "at least 1"),
        (lambda: vcdim("threshold", 30), "limit"),
        (lambda: vcdim("3-cnf", 30), "limit"),
        (lambda: vcdim("clause-table", 2), "every function"),
        (lambda: count_functions("clause-table", 2), "every function"),
        (lambda: count_functions("threshold", 6), "limit"),
        (lambda: growth_function("monomial", 7), "limit"),
    ],
)
def test_refusals(call, complaint):
    with pytest.raises(InputError, match=complaint):
        call()
