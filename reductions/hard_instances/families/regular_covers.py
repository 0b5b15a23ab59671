"""Regular graphs to cover, in which neither degrees nor cliques say anything about the answer."""

from bisect import bisect_left
from math import log
from random import Random

from reductions.hard_instances.families.family import Draft, Request, need
from reductions.hard_instances.families.rows import row_count
from reductions.hard_instances.families.wiring import evenly, wire

_SHARE_JOINED, _HIGHEST_DEGREE = 1 / 8, 50
_CIRCULANT_SHARE, _CIRCULANT_DEGREE = 1 / 9, 24
"""Denser graphs without triangles are nearly bipartite, and easy."""
_MOST_TRIES, _ENTRIES_TRIED = 200, 400_000
_SCALE = 1 << 20


def quiet(request: Request, rng: Random) -> Draft:
    """Regular, around a hidden independent set that is barely larger than chance would give."""
    size, k = request.size, request.k
    need(size >= 32, "at least 32 vertices")
    degree = request.density_or(min(round(_SHARE_JOINED * size), _HIGHEST_DEGREE))
    if k is not None and request.density is None:
        degree = bisect_left(range(size // 3 + 1), True, key=lambda d: _is_rare(size, size - k, d))
    need(3 <= degree <= size // 3, "a degree from 3 to a third of the size, or a k that suits one")
    free = bisect_left(range(size), True, 1, key=lambda free: _is_rare(size, free, degree))
    free = free if k is None else size - k
    need(2 * free < size, "a cover of more than half of the vertices")
    crossing = round(free * degree)
    inner = row_count(size * degree / 2) - crossing
    ends = evenly(range(free, size), crossing + 2 * inner)
    pools = [evenly(range(free), crossing), ends[:crossing], ends[crossing:]]
    edges = wire(size, [(0, 1)] * crossing + [(2, 2)] * inner, pools, rng)
    return Draft(size, edges, size - free, labels=[int(v >= free) for v in range(size)])


def _is_rare(size: int, free: int, degree: float) -> bool:
    """Whether a random regular graph is expected to have under one independent set so large."""
    share, degree = free / size, -size * log(1 - degree / size)  # No edge may be drawn twice.
    if not 0 < share < 0.5:
        return share > 0
    rest = (degree - 1) * (1 - share) * log(1 - share)
    return rest - share * log(share) < degree / 2 * (1 - 2 * share) * log(1 - 2 * share)


def circulant(request: Request, rng: Random) -> Draft:
    """A circulant graph without triangles, whose least eigenvalue rules out the cover."""
    import numpy as np

    size = request.size
    need(size >= 32, "at least 32 vertices")
    amount = round(request.density_or(min(_CIRCULANT_SHARE * size, _CIRCULANT_DEGREE)) / 2)
    need(amount >= 1, "an average degree of at least 2")
    row_count(amount * size)
    turns = np.arange(size)
    # Each is below the true cosine, so that rounding cannot make the bound too small.
    cosines = np.rint(_SCALE * np.cos(2 * np.pi * turns / size)).astype(np.int64) - 1

    def most_independent(steps: list[int]) -> int:
        depth = -2 * int(np.min(sum(cosines[turns * step % size] for step in steps)))
        return size * depth // (2 * len(steps) * _SCALE + depth)

    tries = min(max(_ENTRIES_TRIED // (size * amount), 1), _MOST_TRIES)
    steps = min((_sum_free(size, amount, rng) for _ in range(tries)), key=most_independent)
    need(request.density is None or len(steps) == amount, "a lower density")
    most = most_independent(steps)
    need(request.k in (None, size - most - 1), "its own k")
    reason = (
        f"it joins the numbers modulo {size} that differ by one of {len(steps)} steps, so it is "
        "regular and its eigenvalues are sums of cosines; by Hoffman's bound from the least, "
        f"at most {most} vertices are independent"
    )
    edges = [(v, (v + step) % size) for step in steps for v in range(size)]
    return Draft(size, edges, size - most - 1, reason=reason, parameters={"steps": sorted(steps)})


def _sum_free(size: int, amount: int, rng: Random) -> list[int]:
    """Up to so many steps below half of the size, of which no three return to the start."""
    steps: list[int] = []
    either_way: set[int] = set()
    options = range(1, (size + 1) // 2)
    for step in rng.sample(options, min(len(options), 50 * amount)):
        more = either_way | {step, size - step}
        if len(steps) < amount and not any((step + other) % size in more for other in more):
            steps, either_way = [*steps, step], more
    return steps
