"""Large cliques, found greedily."""

from collections.abc import Iterable, Sequence

from reductions.solvers.budget import Budget

Neighbours = Sequence[set[int]]
_CAREFUL_UP_TO = 150


def grow_clique(
    start: int, candidates: set[int], neighbours: Neighbours, budget: Budget
) -> list[int]:
    """From a vertex and some of its neighbours, keep adding the one that keeps most candidates."""
    clique = [start]
    while candidates:
        if len(candidates) > _CAREFUL_UP_TO:
            budget.spend(len(candidates) / 4)
            chosen = max(candidates, key=lambda v: len(neighbours[v]))
        else:
            budget.spend(len(candidates) * (0.3 + len(candidates) / 40))
            links = [(len(candidates & neighbours[v]), -v) for v in candidates]
            if min(links)[0] == len(candidates) - 1:
                return clique + sorted(candidates)
            chosen = -max(links)[1]
        clique.append(chosen)
        candidates = candidates & neighbours[chosen]
    return clique


def clique_partition(
    vertices: Iterable[int], neighbours: Neighbours, budget: Budget
) -> list[list[int]]:
    """Disjoint cliques that hold all of the vertices; few of them, with luck."""
    left = set(vertices)
    parts = []
    for vertex in sorted(left, key=lambda v: (len(neighbours[v]), v)):
        if vertex in left:
            parts.append(grow_clique(vertex, neighbours[vertex] & left, neighbours, budget))
            left.difference_update(parts[-1])
    return parts
