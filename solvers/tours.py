"""Permutations of which a verifier only looks at neighbours, and at each two in the same way.

By position, a tour has many encodings and a weak bound. Here the libraries choose its arcs. This
shares no code with the tuned method for cycles, so that the two remain two opinions.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache, reduce
from itertools import product
from operator import and_, or_
from typing import Any, NamedTuple

import networkx as nx

from reductions.instances.logic.choices import Choice
from reductions.instances.logic.circuit import Circuit, Inequality
from reductions.instances.logic.values import Bit, Truth, add_up, any_of, not_
from reductions.instances.logic.words import ones
from reductions.instances.shapes import Permutation, Shape
from reductions.solvers.query import Query
from reductions.solvers.run import No, Run

_FEWEST_STOPS = 6

Arc = tuple[int, int]


class Tour(NamedTuple):
    """Stops are places in ``items``. A path is closed through one more stop, at no cost."""

    items: list[Any]
    is_closed: bool
    arcs: list[Arc]
    sums: list[tuple[Counter[Arc], int, bool]]
    """Weights, a bound, and whether the tour's total must reach it or stay below it."""


class _NotATour(Exception):
    pass


def tour_in(circuit: Circuit, shape: Shape, witness: Any, verdict: Truth) -> Tour | None:
    """The tour that is all that the verdict asks of the witness, if there is one."""
    if type(shape) is not Permutation or not len(witness) == len(shape.items) >= _FEWEST_STOPS:
        return None
    if type(verdict) is not Bit or circuit.obligations or len(circuit.facts) != len(witness) + 1:
        return None
    try:
        return _Steps(circuit, witness).tour(verdict.literal)
    except (_NotATour, RecursionError):
        return None


class _Steps:
    """A table has a bit for each two items: bit a * n + b is for a step from a to b."""

    def __init__(self, circuit: Circuit, order: list[Choice]) -> None:
        self._circuit, self._items = circuit, [item for item, _ in order[0].cases]
        self._n = n = len(order)
        self._whole, self._row = (1 << n * n) - 1, (1 << n) - 1
        self._column = self._whole // self._row
        self._apart = self._whole ^ sum(1 << a * (n + 1) for a in range(n))
        self._stands: dict[int, tuple[int, int]] = {
            case.literal: (place, item)  # type: ignore[union-attr]
            for place, choice in enumerate(order)
            for item, (_, case) in enumerate(choice.cases)
        }
        self._places: Callable[[int], int] = cache(self._find_places)
        self._table: Callable[[int, int], int] = cache(self._find_table)

    def tour(self, verdict: int) -> Tour:
        n = self._n
        allowed, sums = [self._apart] * n, []
        for literal in self._circuit.conjuncts(verdict):
            gate = self._circuit.gates[abs(literal)]
            if type(gate) is not Inequality:
                step = self._step(literal)
                allowed[step] &= self._table(literal, step)
                continue
            weights = [Counter[int]() for _ in range(n)]
            for weight, term in gate.terms:
                step = self._step(term)
                self._circuit.tick(n * n // 20)
                weights[step].update(
                    dict.fromkeys(ones(self._table(term, step) & self._apart), weight)
                )
            sums.append((weights, gate.bound, literal > 0))
        steps = [(allowed[step], *(x[step] for x, _, _ in sums)) for step in range(n)]
        is_closed = steps[-1] == steps[0]
        is_open = allowed[-1] == self._apart and not any(steps[-1][1:])
        if any(step != steps[0] for step in steps[:-1]) or not (is_closed or is_open):
            raise _NotATour
        by_arc = [(Counter({divmod(x, n): w for x, w in c[0].items()}), *rest) for c, *rest in sums]
        return Tour(self._items, is_closed, [divmod(x, n) for x in ones(allowed[0])], by_arc)  # type: ignore[arg-type]

    def _step(self, literal: int) -> int:
        """The first of the two neighbouring places that it depends on."""
        places = list(ones(self._places(abs(literal))))
        if len(places) != 2 or places[1] - places[0] not in (1, self._n - 1):
            raise _NotATour
        return places[places[1] - places[0] > 1]

    def _find_places(self, node: int) -> int:
        gate = self._circuit.gates[node]
        if node in self._stands:
            return 1 << self._stands[node][0]
        if not isinstance(gate, frozenset):
            raise _NotATour
        return reduce(or_, map(self._places, map(abs, gate)), 0)

    def _find_table(self, literal: int, step: int) -> int:
        if literal < 0:
            return self._whole ^ self._table(-literal, step)
        if literal in self._stands:
            place, item = self._stands[literal]
            return self._row << item * self._n if place == step else self._column << item
        parts: Any = self._circuit.gates[literal]
        self._circuit.tick(len(parts))
        return reduce(and_, (self._table(part, step) for part in parts), self._whole)


def decide(tour: Tour, run: Run) -> list[Any] | No:
    circuit, n = Circuit(run.budget.spend), len(tour.items)
    ends = () if tour.is_closed else (*product([n], range(n)), *product(range(n), [n]))
    network = nx.empty_graph(n + bool(ends), nx.DiGraph)
    network.add_edges_from((*arc, {"used": Bit.fresh(circuit)}) for arc in (*tour.arcs, *ends))
    used = nx.get_edge_attributes(network, "used")
    truths = [not_(x & used[v, u]) for (u, v), x in used.items() if u < v and (v, u) in used]
    for stop, arcs in product(network, (network.in_edges, network.out_edges)):
        truths.append(add_up(used[arc] for arc in arcs(stop)) == 1)
    for weights, bound, must_reach in tour.sums:
        reaches = add_up(weights[arc] * x for arc, x in used.items()) >= bound
        truths.append(reaches if must_reach else not_(reaches))
    query = Query(circuit, truths, run)
    while valuation := query.solve():
        run.budget.spend(2 * len(used))
        chosen = nx.DiGraph(arc for arc, x in used.items() if valuation(x))
        rounds = list(nx.weakly_connected_components(chosen))
        if len(rounds) == 1:
            order = nx.dfs_preorder_nodes(chosen, len(network) - 1)
            return [tour.items[stop] for stop in order if stop < n]
        leaving = (nx.edge_boundary(network, stops) for stops in rounds)
        query.lowering.require(*(any_of(map(used.__getitem__, arcs)) for arcs in leaving))
    return No()
