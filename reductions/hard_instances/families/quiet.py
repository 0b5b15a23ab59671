"""A planted cover of which neither degrees nor cliques say anything."""

from bisect import bisect_left
from math import log
from random import Random

from reductions.hard_instances.families.family import Draft, Request, need
from reductions.hard_instances.families.rows import row_count
from reductions.hard_instances.families.wiring import evenly, wire

_SHARE_JOINED, _HIGHEST_DEGREE = 1 / 8, 50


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
