"""Graphs with no small cover, for a reason that only their eigenvalues show."""

from math import gcd
from random import Random
from typing import Any

from reductions.hard_instances.families.family import Draft, Request, need
from reductions.hard_instances.families.rows import row_count

_SHARE_JOINED, _DEGREE, _HIGHEST_DEGREE = 1 / 9, 18, 200
"""Denser graphs without triangles are nearly bipartite, and easy."""
_OPTIONS, _MOST_CHANGES, _ENTRIES = 100, 600, 6_000_000
_SCALE = 1 << 20


def circulant(request: Request, rng: Random) -> Draft:
    """A connected circulant graph without triangles, whose least eigenvalue rules out the cover."""
    size = request.size
    need(size >= 32, "at least 32 vertices")
    amount = round(request.density_or(min(_SHARE_JOINED * size, _DEGREE)) / 2)
    need(1 <= amount <= _HIGHEST_DEGREE / 2, f"an average degree from 2 to {_HIGHEST_DEGREE}")
    row_count(amount * size)
    found = _best_steps(size, amount, rng)
    need(bool(found), "a lower density")
    most, steps = min(found)
    need(request.k in (None, size - most - 1), f"its own k, which here is {size - most - 1}")
    reason = (
        f"it joins the numbers modulo {size} that differ by one of {amount} steps, so it is "
        "regular and its eigenvalues are sums of cosines; by Hoffman's bound from the least, "
        f"at most {most} vertices are independent"
    )
    edges = [(v, (v + step) % size) for step in steps for v in range(size)]
    return Draft(size, edges, size - most - 1, reason=reason, parameters={"steps": steps})


def _best_steps(size: int, amount: int, rng: Random) -> list[tuple[int, list[int]]]:
    """Sets of steps with their bounds, from a local search that raises the least eigenvalues.

    The nearer the bound is to the truth, the longer a solver must search to meet it.
    """
    import numpy as np

    turns, options = np.arange(size // 2 + 1), range(1, (size + 1) // 2)
    # Each is below the true cosine, so that rounding cannot make the bound too small.
    cosines = np.rint(_SCALE * np.cos(2 * np.pi * np.arange(size) / size)).astype(np.int64) - 1

    def waves(some: list[int]) -> Any:
        """Each step's half share of each eigenvalue."""
        return cosines[np.outer(np.array(some, np.int64), turns) % size]

    breadth = min(_OPTIONS, len(options), max(_ENTRIES // (size * amount), 4))
    found, steps = [], list[int]()
    for _ in range(min(_ENTRIES // (breadth * len(turns)), _MOST_CHANGES) + 2 * amount):
        tried = [x for x in rng.sample(options, breadth) if _makes_no_triangle(x, steps, size)]
        if len(steps) == amount - 1:  # A common factor would give copies of a smaller graph.
            tried = [x for x in tried if gcd(size, x, *steps) == 1]
        if tried:
            halves = waves(steps).sum(0) + waves(tried)
            penalties = np.exp(-2 * halves / _SCALE).sum(1) * [rng.uniform(1, 1.2) for _ in tried]
            steps.append(tried[choice := int(penalties.argmin())])
            if len(steps) < amount:
                continue
            depth = -2 * int(halves[choice].min())
            found.append((size * depth // (2 * amount * _SCALE + depth), sorted(steps)))
        steps = rng.sample(steps, max(len(steps) - 1, 0))
    return found


def _makes_no_triangle(step: int, steps: list[int], size: int) -> bool:
    either_way = {way for x in (step, *steps) for way in (x, size - x)}
    return step not in steps and either_way.isdisjoint((step + x) % size for x in either_way)
