"""Families of graphs to cover with k vertices, which is to leave size - k independent ones."""

from collections.abc import Callable, Iterable
from itertools import combinations, pairwise
from math import comb, log
from random import Random

from reductions.hard_instances.families import parity
from reductions.hard_instances.families.circulant import circulant
from reductions.hard_instances.families.family import NO, YES, Draft, Family, Request, need
from reductions.hard_instances.families.quiet import quiet
from reductions.hard_instances.families.rows import Row, distinct_rows, row_count, subset
from reductions.hard_instances.families.wiring import evenly, wire

_DENSE_UP_TO = 10_000
_GROUP_SIZE = 5
_TIGHTNESS = 0.25
"""The share of the pairs between two groups that one constraint of Model RB joins."""
_OF_THRESHOLD = 0.9
"""How near to the first-moment bound the default density is. Small groups turn to no before it."""

Constraint = Callable[[range, range, Random], Iterable[Row]]
"""Edges between two groups, of which none joins their first vertices."""


def regular_rb(request: Request, rng: Random) -> Draft:
    """Model RB with matchings as constraints, so that degrees do not give the cover away."""
    return _cliques_with_constraints(request, _matching, lambda width: 1 / width, rng)


def model_rb(request: Request, rng: Random) -> Draft:
    """Model RB: disjoint cliques joined by random constraints, one vertex of each kept free."""
    return _cliques_with_constraints(request, _random_pairs, lambda _: _TIGHTNESS, rng)


def tseitin(request: Request, rng: Random) -> Draft:
    """Odd-parity Tseitin system: a clique an equation, a vertex for each of its solutions."""
    size = request.size
    amount = size // 4 if request.k is None else size - request.k
    need(4 <= amount <= size // 4, "16 or more vertices, and k from 3/4 of the size to size - 4")
    widths = [3] * (amount - amount % 2) + [2] * (amount % 2)
    rows = parity.even_system(sum(widths) // 2, widths, rng)
    solutions = [list(parity.assignments(len(row), not number)) for number, row in enumerate(rows)]
    # Spare vertices repeat a solution, within its equation's clique.
    counts = list(map(len, solutions))
    for number in evenly(range(amount), size - sum(counts)):
        counts[number] += 1
    row_count(sum(count * count for count in counts))
    setting: dict[tuple[int, int], list[int]] = {}
    edges: list[Row] = []
    start = 0
    for row, options, count in zip(rows, solutions, counts, strict=True):
        for vertex in range(start, start + count):
            for pair in zip(row, options[(vertex - start) % len(options)], strict=True):
                setting.setdefault(pair, []).append(vertex)
        edges += combinations(range(start, start + count), 2)
        start += count
    for (variable, value), vertices in setting.items():
        if value:
            edges += [(u, v) for u in vertices for v in setting[variable, 0]]
    reason = (
        f"{amount} independent vertices would pick agreeing solutions of {amount} parity "
        f"equations; but {parity.CONTRADICTION}"
    )
    return Draft(size, edges, size - amount, reason=reason, parameters={"equations": amount})


def planted(request: Request, rng: Random) -> Draft:
    """Uniform among the edges that a hidden cover touches."""
    size = request.size
    k = size - _independent(request)

    def edge() -> Row | None:
        row = subset(size, 2, rng)
        return row if row[0] < k else None

    edges = distinct_rows(_amount(request), comb(size, 2) - comb(size - k, 2), edge)
    return Draft(size, edges, k, labels=[int(v < k) for v in range(size)])


def random(request: Request, rng: Random) -> Draft:
    """Uniform edges. Without k, the bound is the optimum, or one less to answer no."""
    size = request.size
    edges = distinct_rows(_amount(request), comb(size, 2), lambda: subset(size, 2, rng))
    return Draft(size, edges, request.k)


def threshold(size: int, k: int | None) -> float:
    """About the average degree at which a random graph stops having a cover of k vertices."""
    free = min(max(_independent(Request(size, k)) / size, 0.5 / size), 1 - 0.5 / size)
    entropy = -free * log(free) - (1 - free) * log(1 - free)
    return min(_OF_THRESHOLD * 2 * entropy / -log(1 - free * free), max(size - 1, 1))


def _cliques_with_constraints(
    request: Request, constraint: Constraint, tightness: Callable[[float], float], rng: Random
) -> Draft:
    """An independent set has at most one vertex of each clique, and the first ones form one."""
    size, independent = request.size, _independent(request)
    amount = independent - (request.answer == NO)
    need(amount >= 1, "at least 6 vertices, or a k, to answer no")
    groups = [range(a, b) for a, b in pairwise(i * size // amount for i in range(amount + 1))]
    width, inside = size / amount, sum(comb(len(group), 2) for group in groups)
    constraints = 0
    if amount > 1 and width > 1:
        share = tightness(width)
        between = _OF_THRESHOLD * amount * log(width) / -log(1 - share) * share * width * width
        if request.density is not None:
            between = request.density * size / 2 - inside
            need(between >= 0, f"an average degree of at least {2 * inside / size:.3g}")
        row_count(inside + between)
        constraints = round(between / (share * width * width))
    row_count(inside)
    edges: list[Row] = [pair for group in groups for pair in combinations(group, 2)]
    for a, b in wire(amount, [(0, 0)] * constraints, [evenly(range(amount), 2 * constraints)], rng):
        edges += constraint(groups[a], groups[b], rng)
    k, parameters = size - independent, {"cliques": amount, "constraints": constraints}
    if request.answer == NO:
        reason = (
            f"the vertices fall into {amount} cliques, and a cover leaves out at most one vertex "
            f"of each, so it has at least {k + 1}"
        )
        return Draft(size, edges, k, reason=reason, parameters=parameters)
    labels = [int(v != group.start) for group in groups for v in group]
    return Draft(size, edges, k, labels=labels, parameters=parameters)


def _matching(left: range, right: range, rng: Random) -> Iterable[Row]:
    if len(left) > len(right):
        left, right = right, left
    if len(right) == 1:
        return ()
    partners = list(right)
    rng.shuffle(partners)
    if partners[0] == right.start:
        other = rng.randrange(1, len(partners))
        partners[0], partners[other] = partners[other], partners[0]
    return zip(left, partners, strict=False)


def _random_pairs(left: range, right: range, rng: Random) -> Iterable[Row]:
    cells = len(left) * len(right)
    chosen = rng.sample(range(1, cells), min(cells - 1, round(_TIGHTNESS * cells)))
    return [(left[cell // len(right)], right[cell % len(right)]) for cell in chosen]


def _independent(request: Request) -> int:
    return -(-request.size // _GROUP_SIZE) if request.k is None else request.size - request.k


def _amount(request: Request) -> int:
    return row_count(request.density_or(threshold(request.size, request.k)) * request.size / 2)


def _may_be_dense(request: Request) -> bool:
    """Past some size, sparser families are out of reach too, and quicker to write."""
    return request.size <= _DENSE_UP_TO


FAMILIES = (
    Family("quiet", quiet, (YES,), "Local search, slowly", suits=_may_be_dense),
    Family("circulant", circulant, (NO,), "An eigenvalue, or Lovász's theta", suits=_may_be_dense),
    Family("tseitin", tseitin, (NO,), "Clause learning, with a clause a clique", has_density=False),
    Family("regular-rb", regular_rb, (YES, NO), "Clause learning, with a clause a clique"),
    Family("model-rb", model_rb, (YES, NO), "Local search; for a no, counting cliques"),
    Family("planted", planted, (YES,), "Local search: degrees give the cover away"),
    Family("random", random, (), "Local search, for a yes"),
)
