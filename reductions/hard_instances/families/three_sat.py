"""Families of 3-CNF formulas. Each plants "all false" or "all true"; shuffling hides which."""

from dataclasses import replace
from math import ceil, comb
from random import Random

from reductions.hard_instances.families import parity, set_splitting
from reductions.hard_instances.families.family import NO, YES, Draft, Family, Request, need
from reductions.hard_instances.families.rows import Row, distinct_rows, row_count, subset
from reductions.hard_instances.families.wiring import evenly, wire

THRESHOLD = 4.26
_LEAST_FOR_BLOCKS = 5
_ALL_TRUE_SHARE = 0.2
"""At 1/4 no clause has two true literals, and the formula is a linear system again."""


def two_in_four(request: Request, rng: Random) -> Draft:
    """Blocks of four literals of which exactly two are true: eight clauses a block.

    This counts and fixes a parity at once, and no clause is as wide as that parity.
    """
    halved = replace(request, density=request.density and request.density / 2)
    return _not_all_equal(set_splitting.two_in_four(halved, rng))


def even(request: Request, rng: Random) -> Draft:
    """Two-in-four blocks with each variable in two, as in Markström's even colourings of edges."""
    return _not_all_equal(set_splitting.even(request, rng))


def _not_all_equal(sets: Draft) -> Draft:
    clauses = [[sign * (x + 1) for x in row] for row in sets.rows for sign in (1, -1)]
    reason = sets.reason and f"up to signs, its clauses say that some sets are split; {sets.reason}"
    return replace(sets, rows=clauses, reason=reason)


def xor(request: Request, rng: Random) -> Draft:
    """Regular 3-XOR: four clauses an equation."""
    size = request.size
    need(size >= 6, "at least 6 variables")
    amount = row_count(request.density_or(4) * size) // 4
    if request.answer == NO:
        need(3 * amount >= 2 * size - 2, "at least 2.67 clauses a variable to answer no")
        return _contradictory(size, amount, rng)
    rows = parity.regular_system(size, amount, rng)
    return Draft(size, _clauses(rows, False), labels=[0] * size, parameters={"equations": amount})


def tseitin(request: Request, rng: Random) -> Draft:
    """Odd-parity Tseitin formula on a random cubic graph."""
    need(request.size >= 6, "at least 6 variables")
    return _contradictory(request.size, ceil(2 * request.size / 3), rng)


def balanced(request: Request, rng: Random) -> Draft:
    """Quiet planting with every literal equally frequent. It is no linear system."""
    size = request.size
    need(size >= 6, "at least 6 variables")
    amount = row_count(request.density_or(4) * size)
    # Half of all literals are true, so counting signs says nothing about the witness.
    three = int(amount * _ALL_TRUE_SHARE)
    two = amount // 2 - 2 * three
    one = amount - three - two
    patterns = [(1, 1, 1)] * three + [(1, 1, 0)] * two + [(1, 0, 0)] * one
    pools = [evenly(range(size), 2 * one + two), evenly(range(size), 3 * three + 2 * two + one)]
    clauses = [
        (a + 1, b + 1 if second else ~b, c + 1 if third else ~c)
        for (a, b, c), (_, second, third) in zip(
            wire(size, patterns, pools, rng), patterns, strict=True
        )
    ]
    parameters = {"clauses_by_true_literals": {"1": one, "2": two, "3": three}}
    return Draft(size, clauses, labels=[1] * size, parameters=parameters)


def planted(request: Request, rng: Random) -> Draft:
    """Uniform among the clauses that a hidden assignment satisfies."""
    return Draft(request.size, _uniform(request, 1, rng), labels=[1] * request.size)


def random(request: Request, rng: Random) -> Draft:
    """Uniform clauses at the phase transition."""
    return Draft(request.size, _uniform(request, 0, rng))


def _uniform(request: Request, first_signs: int, rng: Random) -> list[Row]:
    """Signs are the bits of a number, so starting from 1 leaves out the all-negative clauses."""
    size, width = request.size, min(request.size, 3)

    def clause() -> Row:
        signs = rng.randrange(first_signs, 1 << width)
        variables = enumerate(subset(size, width, rng))
        return tuple([v + 1 if signs >> place & 1 else ~v for place, v in variables])

    possible = comb(size, width) * (2**width - first_signs)
    return distinct_rows(row_count(request.density_or(THRESHOLD) * size), possible, clause)


def _contradictory(size: int, amount: int, rng: Random) -> Draft:
    rows = parity.even_system(size, [3] * (amount + amount % 2), rng)
    clauses = _clauses(rows[:1], True) + _clauses(rows[1:], False)
    return Draft(size, clauses, reason=parity.CONTRADICTION, parameters={"equations": len(rows)})


def _clauses(rows: list[list[int]], odd: bool) -> list[Row]:
    """One clause against each assignment of the wrong parity."""
    signs = [[1 - 2 * bit for bit in bits] for bits in parity.assignments(3, not odd)]
    return [(x * (a + 1), y * (b + 1), z * (c + 1)) for a, b, c in rows for x, y, z in signs]


def _has_room_for_blocks(request: Request) -> bool:
    """Fewer blocks have many witnesses."""
    return request.density_or(_LEAST_FOR_BLOCKS) >= _LEAST_FOR_BLOCKS


FAMILIES = (
    Family("even", even, (NO,), set_splitting.EVEN_WEAKNESS, has_density=False),
    Family(
        "two-in-four",
        two_in_four,
        (YES, NO),
        set_splitting.BLOCKS_WEAKNESS,
        suits=_has_room_for_blocks,
    ),
    Family("tseitin", tseitin, (NO,), "Gaussian elimination", has_density=False),
    Family("xor", xor, (YES, NO), "Gaussian elimination"),
    Family("balanced", balanced, (YES,), "Local search with clause weights"),
    Family("planted", planted, (YES,), "Any solver: signs give the witness away"),
    Family("random", random, (), "Local search, for a yes"),
)
