"""The logic helpers, where the code that calls them is read."""

from functools import partial
from typing import Any

from reductions.instances import logic
from reductions.instances.logic import eager
from reductions.instances.logic.values import (
    Truth,
    all_of,
    any_of,
    implies,
)
from reductions.instances.reading import graph_queries
from reductions.instances.reading.aggregates import summed
from reductions.instances.reading.arithmetic import is_number
from reductions.instances.reading.boxes import Net, Row
from reductions.instances.reading.comparing import (
    cases_of_any,
    contains,
    truth,
)
from reductions.instances.reading.containers import length, unpacked
from reductions.instances.reading.heap import Heap
from reductions.instances.reading.iteration import collected
from reductions.instances.reading.iterators import mapped
from reductions.instances.reading.merging import either, is_truth
from reductions.instances.reading.native import on_each, spreads, with_unknowns


def _applied(heap: Heap, items: Any, function: Any) -> Row:
    """As a helper applies a function, or takes the items as they are."""

    def result(item: Any) -> Any:
        if spreads(function):
            return heap.each(
                [item],
                lambda x: heap.call(function, unpacked(heap, x, length(heap, x))),
                cases_of_any,
            )
        return item if function is None else heap.call(function, [item])

    return heap.purely(lambda: collected(heap, mapped(heap, result, items)))  # type: ignore[no-any-return]


def _every(heap: Heap, items: Any, test: Any = None) -> Truth:
    return all_of(implies(there, truth(heap, x)) for x, there in _applied(heap, items, test).items)


def _some(heap: Heap, items: Any, test: Any = None) -> Truth:
    return any_of(all_of((there, truth(heap, x))) for x, there in _applied(heap, items, test).items)


def _tally(helper: Any, fits: Any, heap: Heap, items: Any, function: Any = None) -> Any:
    row = _applied(heap, items, function)
    if all(fits(item) for item, _ in row.items):
        return summed(heap, row)
    return with_unknowns(heap, helper, [row])


def _edges_of(heap: Heap, graph: Any) -> Any:
    graph = heap.current(graph)
    if type(graph) is not Net:
        return on_each(heap, logic.edges_of, [graph])
    view = graph_queries.edges(heap, graph, heap.is_in_our_verifier)
    view.abilities = {
        "has": lambda _: heap.refuse("edges_of has one order of the ends; use has_edge")
    }
    return view


HELPERS: dict[Any, Any] = {
    **dict.fromkeys((logic.all_of, eager.all_of, logic.every, eager.every), _every),
    **dict.fromkeys((logic.any_of, eager.any_of, logic.some, eager.some), _some),
    logic.count: partial(_tally, logic.count, is_truth),
    logic.total: partial(_tally, logic.total, is_number),
    logic.has: contains,
    logic.size: length,
    logic.not_: lambda heap, value: logic.not_(truth(heap, value)),
    logic.if_else: lambda heap, test, a, b: either(truth(heap, test), a, b),
    logic.edges_of: _edges_of,
}
