"""Families of graphs to colour with k colours. The planted colour of vertex v is v mod k."""

from collections import Counter
from itertools import chain, combinations, cycle, islice
from math import comb, log
from random import Random

from reductions.hard_instances.families.family import NO, YES, Draft, Family, Request, need
from reductions.hard_instances.families.rows import Row, distinct_rows, row_count, subset
from reductions.hard_instances.families.wiring import evenly, wire

DEFAULT_COLOURS = 3
_PAST_THRESHOLD = 1.108
"""Regular graphs stay colourable to a higher degree than uniform ones do."""
_OF_TRIANGLES = 4.55
"""From an average degree of 4.49, the expected number of other colourings falls with the size."""


def threshold(k: int) -> float:
    """About the average degree at which a random graph stops being k-colourable."""
    return max((2 * k - 1) * log(k) - 0.8, 0.1)


def triangles(request: Request, rng: Random) -> Draft:
    """Planted, with each vertex in two triangles, and other edges until few witnesses are left.

    No vertex can change colour without breaking both its triangles, which defeats local search.
    """
    size, density = request.size, request.density_or(_OF_TRIANGLES)
    need(_colours(request) == 3 and size >= 30, "k = 3, and at least 30 vertices")
    need(density >= 4, "an average degree of at least 4")
    amount = round(2 * size / 3)
    pairs = evenly(combinations(range(3, 6), 2), row_count((density - 4) * size / 2))
    classes, ends = [range(colour, size, 3) for colour in range(3)], Counter(chain(*pairs))
    pools = [evenly(members, amount) for members in classes]
    pools += [evenly(members[::-1], ends[3 + colour]) for colour, members in enumerate(classes)]
    rows = wire(size, [(0, 1, 2)] * amount + pairs, pools, rng, girth=4)
    edges = [pair for row in rows for pair in combinations(row, 2)]
    return Draft(size, edges, 3, labels=evenly(range(3), size), parameters={"triangles": amount})


def regular(request: Request, rng: Random) -> Draft:
    """Planted and near-regular, without short cycles, and balanced between the colours."""
    size, k = request.size, _colours(request)
    need(k >= 2 and size >= 5 * k, "k of at least 2, and at least 5 vertices a colour")
    amount = row_count(request.density_or(_PAST_THRESHOLD * threshold(k)) * size / 2)
    patterns = list(islice(cycle(combinations(range(k), 2)), amount))
    ends = Counter(chain(*patterns))
    pools = [evenly(range(colour, size, k), ends[colour]) for colour in range(k)]
    edges = wire(size, patterns, pools, rng, girth=5)
    return Draft(size, edges, k, labels=evenly(range(k), size))


def planted(request: Request, rng: Random) -> Draft:
    """Uniform among the edges that a hidden colouring allows."""
    size, k = request.size, _colours(request)

    def edge() -> Row | None:
        u, v = subset(size, 2, rng)
        return (u, v) if (u - v) % k else None

    possible = comb(size, 2) - sum(comb(len(range(colour, size, k)), 2) for colour in range(k))
    edges = distinct_rows(_amount(request), possible, edge)
    return Draft(size, edges, k, labels=evenly(range(k), size))


def random(request: Request, rng: Random) -> Draft:
    """Uniform edges at the phase transition."""
    size = request.size
    edges = distinct_rows(_amount(request), comb(size, 2), lambda: subset(size, 2, rng))
    return Draft(size, edges, _colours(request))


def mycielski(request: Request, rng: Random) -> Draft:
    """Generalised Mycielski graph, filled up to the size with vertices of degree k."""
    size, k = request.size, _colours(request)
    layers = _mycielski_layers(size, k)
    order, edges = 2, [(0, 1)]
    for depth in layers:
        row_count(len(edges) * (2 * depth - 1) + order)
        base = list(edges) if depth > 1 else []
        for start in range(order, depth * order, order):
            edges += [(start + u, start - order + v) for a, b in base for u, v in ((a, b), (b, a))]
        edges += [(depth * order, (depth - 1) * order + v) for v in range(order)]
        order = depth * order + 1
    reason = (
        "it contains the graph that generalised Mycielski steps, with "
        f"{layers or 'no'} layers, make from one edge; each step raises the chromatic number "
        f"(Stiebitz's theorem), so it is at least {k + 1}"
    )
    return Draft(size, _filled(edges, order, size, k, rng), k, None, reason, {"layers": layers})


def hajos(request: Request, rng: Random) -> Draft:
    """Random Hajós joins of complete graphs, filled up to the size with vertices of degree k."""
    size, k = request.size, _colours(request)
    need(k >= 2, "k of at least 2")
    joins = (size - 1) // k - 1
    row_count((joins + 1) * comb(k + 1, 2))
    order, edges = k + 1, list(combinations(range(k + 1), 2))
    for _ in range(joins):
        # Drop uv, and uw from a new clique through u; then add vw. A colouring of the result
        # gives u the colour of v and of w, or else it colours one of the two parts.
        place = rng.randrange(len(edges))
        u, v = rng.sample(edges[place], 2)
        clique = list(combinations([u, *range(order, order + k)], 2))
        edges[place] = (v, order)
        edges += clique[1:]
        order += k
    reason = (
        f"it contains a graph made from complete graphs on {k + 1} vertices by {joins} Hajós "
        f"joins, and a join of graphs that need {k + 1} colours needs as many"
    )
    return Draft(size, _filled(edges, order, size, k, rng), k, None, reason, {"joins": joins})


def _mycielski_layers(size: int, k: int) -> list[int]:
    """The layers of each of k - 1 steps. One layer each gives the complete graph."""

    def order(layers: list[int]) -> int:
        vertices = 2
        for depth in layers:
            vertices = depth * vertices + 1
        return vertices

    layers = [1] * (k - 1)
    # Only the first two steps grow. They make a grid on the projective plane, whose width is what
    # makes it hard, and more would multiply the edges.
    growing = list(range(min(k - 1, 2)))
    while growing:
        step = min(growing, key=layers.__getitem__)
        layers[step] += 1
        if order(layers) > size:
            layers[step] -= 1
            growing.remove(step)
    return layers


def _filled(
    edges: list[tuple[int, int]], order: int, size: int, k: int, rng: Random
) -> list[tuple[int, int]]:
    """More vertices and edges cannot make a graph colourable."""
    return edges + [(u, v) for v in range(order, size) for u in subset(v, k, rng)]


def _colours(request: Request) -> int:
    return DEFAULT_COLOURS if request.k is None else request.k


def _amount(request: Request) -> int:
    return row_count(request.density_or(threshold(_colours(request))) * request.size / 2)


FAMILIES = (
    Family("triangles", triangles, (YES,), "Clause learning, slowly"),
    Family("regular", regular, (YES,), "Local search, with three colours"),
    Family("mycielski", mycielski, (NO,), "Clause learning, slowly", has_density=False),
    Family("hajos", hajos, (NO,), "Clause learning", has_density=False),
    Family("planted", planted, (YES,), "Local search"),
    Family("random", random, (), "Local search, for a yes"),
)
