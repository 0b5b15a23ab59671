"""Systems of equations modulo 2, each a row of variables whose sum is given."""

from collections.abc import Iterator
from itertools import product
from random import Random

from reductions.hard_instances.families.wiring import evenly, wire

_DRAWS_FOR_RANK = 12
_LARGEST_RANKED = 1_000
"""Elimination is not linear, and no solver that lacks it gets this far anyway."""

CONTRADICTION = (
    "every variable is in an even number of the parity equations and exactly one equation is odd, "
    "so their sum is 0 = 1"
)


def even_system(variables: int, widths: list[int], rng: Random) -> list[list[int]]:
    """Rows in which each variable occurs an even number of times. The widths have an even sum.

    With two occurrences each, the variables are the edges of a random regular graph, which is an
    expander with high probability, and the rows are its vertices: Tseitin's formulas.
    """
    pool = 2 * evenly(range(variables), sum(widths) // 2)
    return wire(variables, [(0,) * width for width in widths], [pool], rng, girth=4)


def regular_system(variables: int, amount: int, rng: Random) -> list[list[int]]:
    """Rows of three with equal degrees, and of a few draws the one with the fewest solutions."""
    pools = [evenly(range(variables), 3 * amount)]
    best, best_rank = list[list[int]](), -1
    for _ in range(_DRAWS_FOR_RANK):
        rows = wire(variables, [(0, 0, 0)] * amount, pools, rng, girth=4)
        if variables > _LARGEST_RANKED:
            return rows
        if (found := rank(rows)) > best_rank:
            best, best_rank = rows, found
        if best_rank == min(variables, amount):
            break
    return best


def rank(rows: list[list[int]]) -> int:
    pivots: dict[int, int] = {}
    for row in rows:
        bits = sum(1 << variable for variable in row)
        while bits.bit_length() in pivots:
            bits ^= pivots[bits.bit_length()]
        if bits:
            pivots[bits.bit_length()] = bits
    return len(pivots)


def assignments(width: int, odd: bool) -> Iterator[tuple[int, ...]]:
    """The rows of zeros and ones with this parity."""
    return (bits for bits in product((0, 1), repeat=width) if sum(bits) % 2 == odd)
