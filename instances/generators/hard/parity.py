"""Systems of equations modulo 2, each a row of variables whose sum is given."""

from collections.abc import Iterator
from itertools import product
from random import Random

from instances.generators.hard.wiring import evenly, wire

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


def assignments(width: int, odd: bool) -> Iterator[tuple[int, ...]]:
    """The rows of zeros and ones with this parity."""
    return (bits for bits in product((0, 1), repeat=width) if sum(bits) % 2 == odd)
