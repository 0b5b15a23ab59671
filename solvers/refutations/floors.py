"""Steps that show a hitting set to be heavier than a bound."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from math import gcd
from typing import Any

import networkx as nx

from reductions.solvers.engines.lp import best_packing
from reductions.solvers.methods.cliques import clique_partition
from reductions.solvers.methods.hitting_kernel import Kernel
from reductions.solvers.methods.hitting_sets import HittingSets
from reductions.solvers.methods.hitting_swaps import swaps
from reductions.solvers.refutations.trusted.rejection import Steps
from reductions.solvers.run import Run

Sets = Sequence[Sequence[int]]

_EASY_GAP = 3
"""A SAT solver soon closes a gap this small between what the cliques give and a floor."""
_CLIQUES_PER_ELEMENT = 20
_SCALE = 2520
"""Has every small denominator, so that most shares come out exact."""


def hitting_steps(
    sets: Iterable[Collection[int]], weights: Sequence[int], k: int, run: Run
) -> Steps:
    """Floors start at what the cliques give. They rise, smallest part first, until they pass k."""
    kernel = Kernel(sets, weights, run.budget, solving=True)
    groups = kernel.components()
    parts = [_disjoint_cliques(group, weights, run) for group in groups]
    short = k + 1 - kernel.weight - sum(part["floor"] for part in parts)
    swapped: list[Any] = []
    for group, part in zip(groups, parts, strict=True):
        if short <= 0:
            break
        floor = part["floor"] + short
        if part is not parts[-1]:
            hitting = HittingSets(group, weights, run)
            while (lighter := hitting.within(floor - 1)) is not None:
                floor = sum(weights[element] for element in lighter)
        short -= floor - part["floor"]
        if floor - part["floor"] > _EASY_GAP:
            shared = _overlapping_cliques(group, weights, run)
            if shared["floor"] >= floor:
                part.update(shared)
            else:
                swapped += (swap[:2] for swap in swaps(group, weights, run.budget))
        part["floor"] = floor
    return {"dominance": kernel.steps, "swaps": swapped, "parts": parts}


def _disjoint_cliques(sets: Sets, weights: Sequence[int], run: Run) -> Steps:
    neighbours: Any = {element: set() for members in sets for element in members}
    for u, v in (members for members in sets if len(members) == 2):
        if weights[u] == weights[v]:
            neighbours[u].add(v)
            neighbours[v].add(u)
    cliques = clique_partition(neighbours, neighbours, run.budget)
    return _part(1, [(weights[clique[0]], clique) for clique in cliques])


def _overlapping_cliques(sets: Sets, weights: Sequence[int], run: Run) -> Steps:
    """The shares that give the highest floor, from a linear program, rounded down."""
    graph = nx.Graph([members for members in sets if len(members) == 2])
    cliques = [*islice(nx.find_cliques(graph), _CLIQUES_PER_ELEMENT * len(graph)), *graph.edges]
    gains = [len(clique) - 1 for clique in cliques]
    shares = best_packing(cliques, gains, {x: weights[x] for x in graph}, run.budget)
    amounts = [int(_SCALE * share + 1e-6) for share in shares]
    unit = gcd(_SCALE, *amounts)
    return _part(
        _SCALE // unit, [(x // unit, c) for x, c in zip(amounts, cliques, strict=True) if x]
    )


def _part(scale: int, cliques: list[tuple[int, Any]]) -> Steps:
    certain = sum(share * (len(clique) - 1) for share, clique in cliques)
    return {"floor": -(-certain // scale), "scale": scale, "cliques": cliques}
