"""Python's built-in functions, itertools and the logic helpers, on unknown values."""

import itertools
import operator
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from reductions.instances import logic
from reductions.instances.logic import eager
from reductions.instances.logic.unknown import Unknown
from reductions.instances.logic.values import (
    Sum,
    Truth,
    add_up,
    all_of,
    any_of,
    implies,
    product,
)
from reductions.instances.reading import networks
from reductions.instances.reading.arithmetic import is_number, operated, signed
from reductions.instances.reading.boxes import Net, Row, Stream, View, Visit
from reductions.instances.reading.comparing import (
    by_key,
    cases_of_any,
    compared,
    contains,
    kind_of,
    short_circuit,
    truth,
)
from reductions.instances.reading.containers import get_item, length, new_set, set_item, unpacked
from reductions.instances.reading.heap import Heap
from reductions.instances.reading.iteration import collected, iterate, read_ahead, settled
from reductions.instances.reading.machine import BY_ORDER
from reductions.instances.reading.merging import either, is_fixed, is_truth, is_whole
from reductions.instances.reading.methods import update_dict
from reductions.instances.reading.native import ENDLESS, directly, on_each, spreads, with_unknowns

_ABSENT = object()
_LONGEST_RANGE = 10_000


def _itself(value: Any) -> Any:
    return value


def _mapped(heap: Heap, function: Callable[[Any], Any], items: Any) -> Stream:
    def produce(visit: Visit) -> None:
        iterate(heap, items, lambda item, present: visit(function(item), present))

    return Stream(heap.circuit, produce)


def _called(heap: Heap, function: Any, arguments: Any) -> Any:
    """For ``map`` and ``filter``, which would take a StopIteration for their own end."""
    mark = len(heap.exits)
    try:
        return heap.call(function, arguments)
    finally:
        if any(type(x.value) is StopIteration for x in heap.exits[mark:]):
            heap.refuse("next needs a default here")


def _filter(heap: Heap, test: Any, items: Any) -> Stream:
    def produce(visit: Visit) -> None:
        def sift(item: Any, present: Truth) -> None:
            passes = truth(heap, item if test is None else _called(heap, test, [item]))
            heap.when(passes, lambda: visit(item, all_of((present, passes))))

        iterate(heap, items, sift)

    return Stream(heap.circuit, produce)


def _flattened(heap: Heap, collections: Any) -> Stream:
    def produce(visit: Visit) -> None:
        def inner(items: Any, outer: Truth) -> None:
            iterate(heap, items, lambda item, present: visit(item, all_of((outer, present))))

        iterate(heap, collections, inner)

    return Stream(heap.circuit, produce)


def _enumerate(heap: Heap, items: Any, start: Any = 0) -> Stream:
    def produce(visit: Visit) -> None:
        place, started = start, heap.now()

        def number(item: Any, present: Truth) -> None:
            nonlocal place
            if heap.is_shuffled_since(started):
                heap.refuse(BY_ORDER)
            own, place = place, add_up((place, present))
            visit((own, item), present)

        iterate(heap, items, number)

    if not is_whole(start):
        heap.refuse("enumerate starts from an integer")
    return Stream(heap.circuit, produce)


def _from_rows(heap: Heap, arrange: Callable[..., Any], *iterables: Any) -> Stream:
    """An iterator that is made of whole rows, whose order must be known."""

    def listing() -> Row:
        rows = [collected(heap, items) for items in iterables]
        if not all(row.ordered or len(row.items) < 2 for row in rows):
            heap.refuse(BY_ORDER)
        return Row(heap.circuit, list, list(arrange(*rows)))

    return Stream(heap.circuit, partial(read_ahead, heap, listing))


def _together(entries: Any) -> Any:
    return ((tuple(x for x, _ in group), all_of(x for _, x in group)) for group in entries)


def _places(row: Row) -> Any:
    return row.items if all(x is True for _, x in row.items) else list(row.places())


def _zip(heap: Heap, *iterables: Any, strict: bool = False) -> Stream:
    def arrange(*rows: Row) -> Any:
        for row in rows[1:] if strict else ():
            heap.insist(
                row.size() == rows[0].size(), ValueError("zip() arguments differ in length")
            )
        return _together(zip(*map(_places, rows), strict=False))

    return _from_rows(heap, arrange, *iterables)


def _choosing(choose: Any) -> Any:
    def function(heap: Heap, items: Any, r: Any) -> Any:
        def stream(count: Any) -> Stream:
            directly(heap, choose, (), count)
            return _from_rows(heap, lambda row: _together(choose(row.items, count)), whole)

        whole = settled(heap, collected(heap, items))  # itertools reads it all at once.
        if choose is itertools.permutations and type(whole) is Row and not whole.ordered:
            entries = list(_together(choose(whole.items, directly(heap, operator.index, r))))
            return _mapped(heap, _itself, Row(heap.circuit, list, entries, False))
        return heap.each([r], stream)

    return function


def _product(heap: Heap, *iterables: Any, repeat: int = 1) -> Stream:
    rows = [collected(heap, items) for items in iterables]
    entries = _together(directly(heap, itertools.product, *(x.items for x in rows), repeat=repeat))
    row = Row(heap.circuit, list, list(entries), all(x.ordered for x in rows))
    return _mapped(heap, _itself, row)


def _reversed(heap: Heap, items: Any) -> Any:
    if kind_of(heap.current(items)) not in (list, tuple, range, str):
        return on_each(heap, reversed, [items])
    count = len(collected(heap, items).items)

    def backwards(row: Row) -> Any:
        if len(row.items) != count:
            heap.refuse("a list changes after it is given to reversed")
        return row.items[::-1]

    return _from_rows(heap, backwards, items)


def _range(heap: Heap, *bounds: Any) -> Any:
    stop, start = bounds[-1], bounds[0] if len(bounds) == 2 else 0
    if len(bounds) > 2 or type(stop) is not Sum or type(start) is not int or not is_whole(stop):
        return on_each(heap, range, bounds)
    if stop.highest() - start > _LONGEST_RANGE:
        heap.refuse(f"this range may have over {_LONGEST_RANGE:,} values")
    row = Row(heap.circuit, range, [(x, stop > x) for x in range(start, stop.highest())])
    return View(row, lambda: row)


def _next(heap: Heap, items: Any, default: Any = _ABSENT) -> Any:
    def search() -> Any:
        iterate(heap, items, lambda item, _: heap.leave(search, item))
        return heap.fail(StopIteration()) if default is _ABSENT else default

    if type(items) in ENDLESS:
        return on_each(heap, next, [items])
    if type(items) is not Stream:
        heap.refuse("next needs an iterator that is made on the spot")
    return heap.catching(search, search)


def _sum(heap: Heap, items: Any, start: Any = 0) -> Any:
    row = collected(heap, items)
    if is_number(start) and all(is_number(item) for item, _ in row.items) and row.items:
        amounts = (product(present, int(x) if type(x) is bool else x) for x, present in row.items)
        return add_up([start, *amounts])
    # Floats are left to Python, whose sum does not simply add them up in turn.
    if kind_of(heap.current(start)) not in (list, tuple) or not row.ordered:
        return on_each(heap, sum, [row, start])
    for item, present in row.items:
        longer = partial(operated, heap, operator.add, start, item)
        start = heap.choose(present, longer, partial(_itself, start))
    return start


def _keyed(heap: Heap, items: Any, key: Any) -> tuple[Row, list[Any]]:
    """The items, and the key of each."""
    pairs = collected(
        heap, _mapped(heap, lambda x: (x, x if key is None else heap.call(key, [x])), items)
    )
    row = Row(heap.circuit, list, [(x[0], present) for x, present in pairs.items], pairs.ordered)
    return row, [x[1] for x, _ in pairs.items]


def _ranked(row: Row, keys: list[Any], reverse: bool) -> list[Any] | None:
    """The entries in order, if their keys are known, and of a type whose order is total."""
    if not all(is_fixed(x) and x == x for x in keys):
        return None
    try:
        order = sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)
        if not all(
            keys[a] <= keys[b] or keys[b] <= keys[a]
            for a, b in itertools.combinations(order[:300], 2)
        ):
            return None
    except TypeError:
        return None
    for a, b in itertools.pairwise(order):
        items = row.items[a][0], row.items[b][0]
        if (
            not row.ordered
            and keys[a] == keys[b]
            and not (all(map(is_fixed, items)) and repr(items[0]) == repr(items[1]))
        ):
            row.circuit.refuse(BY_ORDER)
    return [row.items[place] for place in order]


def _sorted(heap: Heap, items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    row, keys = _keyed(heap, items, key)
    if type(reverse) is bool and (entries := _ranked(row, keys, reverse)) is not None:
        return settled(heap, Row(heap.circuit, list, entries))
    pairs = Row(
        heap.circuit,
        list,
        [((k, x), present) for k, (x, present) in zip(keys, row.items, strict=True)],
        row.ordered,
    )

    def ordered(pairs: list[Any], reverse: Any) -> list[Any]:
        return [item for _, item in sorted(pairs, key=operator.itemgetter(0), reverse=reverse)]

    return on_each(heap, ordered, [pairs, reverse])


def _extreme(beats: Any, heap: Heap, *values: Any, key: Any = None, default: Any = _ABSENT) -> Any:
    row, keys = _keyed(heap, values[0] if len(values) == 1 else values, key)
    if (entries := _ranked(row, keys, beats is operator.gt)) is not None:
        return _first(heap, entries, default)
    if not row.ordered and not (key is None and all(map(is_whole, keys))):
        heap.refuse(BY_ORDER)
    best = best_key = None
    seen: Truth = False
    for (item, present), rank in zip(row.items, keys, strict=True):
        both = all_of((present, seen))
        wins = truth(
            heap, heap.choose(both, partial(compared, heap, beats, rank, best_key), lambda: True)
        )
        takes = True if seen is False else all_of((present, wins))
        best, best_key = either(takes, item, best), either(takes, rank, best_key)
        seen = any_of((seen, present))
    return _first(heap, [(best, seen)], default)


def _first(heap: Heap, entries: Any, default: Any) -> Any:
    item, there = next(Row(heap.circuit, list, entries).places(), (None, False))
    if default is not _ABSENT:
        return either(there, item, default)
    heap.insist(there, ValueError("the sequence is empty"))
    return item


def _dict(heap: Heap, other: Any) -> Any:
    table = heap.made({})
    update_dict(heap, table, other)
    return table


def _counter(heap: Heap, items: Any) -> Any:
    if kind_of(heap.current(items)) not in (list, tuple, set, Stream):
        heap.refuse("Counter can be read only for a list, a set or an iterator")
    counts = heap.made(Counter())

    def add(key: Any) -> None:
        more = operated(heap, operator.add, get_item(heap, counts, key, noted=False), 1, True)
        set_item(heap, counts, key, more, "+")

    iterate(heap, items, lambda item, _: by_key(heap, item, add))
    return counts


def _asking_the_type(ask: Callable[..., Any]) -> Any:
    def function(heap: Heap, value: Any, *others: Any) -> Any:
        def answer(option: Any) -> Any:
            kind = kind_of(heap.current(option))
            if issubclass(kind, Unknown) or kind.__module__.startswith(__package__):
                heap.refuse("the type of this unknown value is not known")
            return on_each(heap, ask, [kind, *others])

        return heap.each([value], answer, cases_of_any)

    return function


def _int(heap: Heap, value: Any, *base: Any) -> Any:
    return add_up([value]) if is_number(value) and not base else on_each(heap, int, [value, *base])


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

    return heap.purely(lambda: collected(heap, _mapped(heap, result, items)))  # type: ignore[no-any-return]


def _every(heap: Heap, items: Any, test: Any = None) -> Truth:
    return all_of(implies(there, truth(heap, x)) for x, there in _applied(heap, items, test).items)


def _some(heap: Heap, items: Any, test: Any = None) -> Truth:
    return any_of(all_of((there, truth(heap, x))) for x, there in _applied(heap, items, test).items)


def _tally(helper: Any, fits: Any, heap: Heap, items: Any, function: Any = None) -> Any:
    row = _applied(heap, items, function)
    if all(fits(item) for item, _ in row.items):
        return _sum(heap, row)
    return with_unknowns(heap, helper, [row])


def _edges_of(heap: Heap, graph: Any) -> Any:
    graph = heap.current(graph)
    if type(graph) is not Net:
        return on_each(heap, logic.edges_of, [graph])
    view = networks.edges(heap, graph, heap.is_in_our_verifier)
    view.abilities = {
        "has": lambda _: heap.refuse("edges_of has one order of the ends; use has_edge")
    }
    return view


OF_ITERABLES: dict[Any, Any] = {
    enumerate: _enumerate,
    zip: _zip,
    iter: lambda heap, items: _mapped(heap, _itself, items),
    reversed: _reversed,
    filter: _filter,
    map: lambda heap, f, *xs: _mapped(
        heap, lambda x: _called(heap, f, x if xs[1:] else [x]), _zip(heap, *xs) if xs[1:] else xs[0]
    ),
    itertools.chain: lambda heap, *collections: _flattened(heap, collections),
    itertools.chain.from_iterable: _flattened,
    itertools.product: _product,
    itertools.combinations: _choosing(itertools.combinations),
    itertools.permutations: _choosing(itertools.permutations),
    itertools.pairwise: lambda heap, items: _from_rows(
        heap, lambda row: _together(itertools.pairwise(_places(row))), items
    ),
    next: _next,
    list: lambda heap, items: settled(heap, collected(heap, items)),
    tuple: lambda heap, items: settled(heap, collected(heap, items, tuple)),
    len: length,
    sorted: _sorted,
    min: partial(_extreme, operator.lt),
    max: partial(_extreme, operator.gt),
}
"""These stand in for Python's own even on known values, since they may be lazy or call back."""
OF_UNKNOWNS: dict[Any, Any] = {
    all: lambda heap, items: short_circuit(heap, items, partial(truth, heap), False),
    any: lambda heap, items: short_circuit(heap, items, partial(truth, heap), True),
    sum: _sum,
    set: lambda heap, items: new_set(heap, items),
    frozenset: lambda heap, items: new_set(heap, items, frozenset),
    dict: _dict,
    Counter: _counter,
    range: _range,
    bool: truth,
    int: _int,
    abs: lambda heap, value: signed(heap, abs, value),
    isinstance: _asking_the_type(issubclass),
    type: _asking_the_type(lambda kind: kind),
    **dict.fromkeys((logic.all_of, eager.all_of, logic.every, eager.every), _every),
    **dict.fromkeys((logic.any_of, eager.any_of, logic.some, eager.some), _some),
    logic.count: partial(_tally, logic.count, is_truth),
    logic.total: partial(_tally, logic.total, is_number),
    logic.has: contains,
    logic.size: length,
    logic.not_: lambda heap, value: logic.not_(truth(heap, value)),
    logic.if_else: lambda heap, test, a, b: either(truth(heap, test), a, b),
    logic.edges_of: _edges_of,
    **networks.FUNCTIONS,
}
