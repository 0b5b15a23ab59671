"""Families of sets of three. The planted split is the even elements against the odd ones."""

from itertools import combinations
from math import comb
from random import Random

from reductions.hard_instances.families.family import NO, YES, Draft, Family, Request, need
from reductions.hard_instances.families.rows import Row, distinct_rows, row_count, subset
from reductions.hard_instances.families.wiring import evenly, wire

THRESHOLD = 2.1
BLOCKS_WEAKNESS = "Clause learning, slowly; for a no, elimination modulo 3 on the blocks"
EVEN_WEAKNESS = "Gaussian elimination, for a solver that derives each block's parity"


def two_in_four(request: Request, rng: Random) -> Draft:
    """All triples of blocks of four, so that each block must be split exactly in half.

    Moving one element of a split breaks every block that holds it, which defeats local search.
    """
    size = request.size
    need(size >= 8, "at least 8 elements")
    if request.answer == NO:
        need(request.density is None, "its own density to answer no")
        return _unbalanced_blocks(size, rng)
    amount = row_count(request.density_or(3) * size) // 4
    blocks = wire(size, [(0, 0, 1, 1)] * amount, _sides(size, 2 * amount), rng)
    return Draft(size, _triples(blocks), labels=_split(size), parameters={"blocks": amount})


def even(request: Request, rng: Random) -> Draft:
    """Blocks of four with each element in two, as in Markström's even colourings of edges."""
    size = request.size
    need(size >= 17, "at least 17 elements")
    amount = (size - 5) // 2
    # Elements 0 and 1 are in one of these blocks each, and a gadget puts them on different sides.
    blocks = wire(
        size, [(0,) * 4] * amount, [[0, 1, *2 * [*range(2, 2 * amount + 1)]]], rng, girth=4
    )
    p, q, r, *copies = range(2 * amount + 1, size)
    gadget = [*_triples([[x, p, q, r] for x in (0, *copies)]), (0, 1, copies[0])]
    reason = (
        "the sets are all triples of some blocks of four, so with the sides as +1 and -1 each "
        f"block sums to 0; {2 * amount - 1} elements are in two of {amount} blocks, and two more, "
        "which the other sets keep apart, are in one, so the sum over those blocks is 2 modulo 4"
    )
    rows = list(dict.fromkeys(_triples(blocks) + gadget))
    return Draft(size, rows, reason=reason, parameters={"blocks": amount})


def regular(request: Request, rng: Random) -> Draft:
    """Planted, with each element in equally many sets, and equally often alone on its side."""
    size = request.size
    need(size >= 8, "at least 8 elements")
    half = row_count(request.density_or(2.6) * size) // 2
    even, odd = _sides(size, 3 * half)
    pools = [even[half:], odd[half:], even[:half], odd[:half]]
    rows = wire(size, [(0, 0, 3), (1, 1, 2)] * half, pools, rng, girth=4)
    return Draft(size, rows, labels=_split(size))


def planted(request: Request, rng: Random) -> Draft:
    """Uniform among the sets that a hidden split cuts."""
    size = request.size

    def cut_set() -> Row | None:
        a, b, c = row = subset(size, 3, rng)
        return None if a % 2 == b % 2 == c % 2 else row

    possible = comb(size, 3) - comb(size // 2, 3) - comb(size - size // 2, 3)
    return Draft(size, distinct_rows(_amount(request), possible, cut_set), labels=_split(size))


def random(request: Request, rng: Random) -> Draft:
    """Uniform sets at the phase transition."""
    size = request.size
    return Draft(size, distinct_rows(_amount(request), comb(size, 3), lambda: subset(size, 3, rng)))


def _unbalanced_blocks(size: int, rng: Random) -> Draft:
    odd_degree = next(degree for degree in (2, 4, 5, 7) if (3 * (size - 1) + degree) % 4 == 0)
    pool = [*range(1, size)] * 3 + [0] * odd_degree
    blocks = wire(size, [(0,) * 4] * (len(pool) // 4), [pool], rng)
    reason = (
        "the sets are all triples of some blocks of four, so with the sides as +1 and -1 each "
        f"block sums to 0; but one element is in {odd_degree} blocks and every other in 3, so the "
        "sum over all blocks is not 0 modulo 3"
    )
    return Draft(size, _triples(blocks), reason=reason, parameters={"blocks": len(blocks)})


def _amount(request: Request) -> int:
    return row_count(request.density_or(THRESHOLD) * request.size)


def _sides(size: int, amount: int) -> list[list[int]]:
    return [evenly(range(side, size, 2), amount) for side in (0, 1)]


def _split(size: int) -> list[int]:
    return evenly((0, 1), size)


def _triples(blocks: list[list[int]]) -> list[Row]:
    return [triple for block in blocks for triple in combinations(block, 3)]


FAMILIES = (
    Family("even", even, (NO,), EVEN_WEAKNESS, has_density=False),
    Family("two-in-four", two_in_four, (YES, NO), BLOCKS_WEAKNESS),
    Family("regular", regular, (YES,), "Local search"),
    Family("planted", planted, (YES,), "Local search"),
    Family("random", random, (), "Local search, for a yes"),
)
