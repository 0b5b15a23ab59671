"""Colourings by tabu search (Hertz and de Werra). A failure proves nothing."""

from collections.abc import Sequence

import numpy as np

from reductions.solvers.budget import Budget
from reductions.solvers.methods.cliques import Neighbours


def recolour(
    neighbours: Neighbours, start: Sequence[int], k: int, budget: Budget, work: float
) -> list[int] | None:
    """Keep moving a vertex with a clash to its best colour that it did not leave lately."""
    rng = np.random.default_rng(k)
    adjacent = [np.fromiter(others, np.intp, len(others)) for others in neighbours]
    vertices, colours = np.arange(len(start)), np.array(start)
    colours[colours >= k] = rng.integers(k, size=np.count_nonzero(colours >= k))
    around = np.array([np.bincount(colours[others], minlength=k) for others in adjacent])
    barred_until = np.zeros_like(around)
    stop_at, step = budget.spent + work, 0
    while budget.spent < stop_at:
        step += 1
        own = around[vertices, colours]
        clashing = np.flatnonzero(own)
        if not len(clashing):
            return list(map(int, colours))
        change = around[clashing] - own[clashing, None] + rng.random((len(clashing), k))
        change[barred_until[clashing] > step] = np.inf
        change[np.arange(len(clashing)), colours[clashing]] = np.inf
        row, colour = divmod(int(change.argmin()), k)
        vertex = clashing[row]
        around[adjacent[vertex], colours[vertex]] -= 1
        around[adjacent[vertex], colour] += 1
        barred_until[vertex, colours[vertex]] = step + rng.integers(10) + 3 * len(clashing) // 5
        colours[vertex] = colour
        budget.spend(25 + len(colours) / 100 + change.size / 100)
    return None
