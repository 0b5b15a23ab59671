"""Where each item stands in a sequence.

Places are exact while they are linear in a loop's variable. After that, all that is known is that
they number the items one-to-one, and in the same way wherever the same loops are met.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from reductions.extraction.sequences import last, total
from reductions.extraction.values import Item, Loop, Nodes, around, each_item, entered, when
from reductions.first_order.quantifiers import Binding, for_all, interval
from reductions.first_order.terms import (
    INT,
    Expr,
    Symbol,
    Term,
    add,
    all_of,
    between,
    call,
    degree_of,
    equals,
    implies,
    less,
    subtract,
    times,
    variable,
)
from reductions.first_order.theory import Definition, Theory, definition

LISTED = "listed"
"""Begins an order that is the instance's own, as that of a graph's edges is."""

_Path = tuple[tuple[Term, ...], Expr]


def placed(theory: Theory, nodes: Nodes, start: Expr = 0) -> Nodes:
    """Each item as (place, item)."""
    done: list[Item | Loop] = []
    for at, node in enumerate(nodes):
        if isinstance(node, Item):
            done.append(Item((start, node.value)))
        elif exact := _exactly_placed(theory, entered(node), start):
            done += exact
        else:
            return (*done, *_numbered(theory, nodes[at:], start))
        start = add(start, total(theory, (node,))) if nodes[at + 1 :] else start
    return tuple(done)


def item_at(theory: Theory, nodes: Nodes, place: Expr) -> Any:
    def if_there(pair: Any) -> Nodes:
        return when(equals(pair[0], place), (Item(pair[1]),))

    return last(theory, each_item(placed(theory, nodes), if_there))[0]


def _exactly_placed(theory: Theory, loop: Loop, start: Expr) -> Nodes:
    if loop.order:
        return ()
    if loop.variables:
        [x], width = loop.variables, total(theory, loop.body)
        if type(width) is not int or not (span := interval(x, loop.guard)):
            return ()
        start = add(start, times(subtract(x, span[0]), width))
    return around(loop, placed(theory, loop.body, start))


def _numbered(theory: Theory, nodes: Nodes, start: Expr) -> Nodes:
    nodes = each_item(nodes, lambda value: (Item(value),))
    shape: list[Any] = []
    variables: list[Term] = []
    paths = list(_paths(nodes, (), True, shape, variables))
    own = definition(variables, [x for x in shape if type(x) is Term])
    key = "places", own.terms, *(Term if type(x) is Term else repr(x) for x in shape)
    symbols = theory.once(key, lambda: _Numbering(theory, nodes, own, paths).places)
    places = (call(f, [*own.arguments, *path[0]]) for f, path in zip(symbols, paths, strict=True))
    return _with_places(nodes, (add(start, place) for place in places))


def _paths(
    nodes: Nodes, outer: tuple[Term, ...], guard: Expr, shape: list[Any], variables: list[Term]
) -> Iterator[_Path]:
    """Each item's variables and guard. Notes all that decides the order."""
    for node in nodes:
        if isinstance(node, Item):
            shape.append("item")
            yield outer, guard
        else:
            degrees = [node.degree, *map(degree_of, node.variables)]
            shape += ["(", degrees, node.guard, *node.order, ":"]
            variables += node.variables
            inner = all_of((guard, node.guard))
            yield from _paths(node.body, outer + node.variables, inner, shape, variables)
            shape.append(")")


def _with_places(nodes: Nodes, places: Iterator[Expr]) -> Nodes:
    return tuple(
        Item((next(places), x.value))
        if isinstance(x, Item)
        else replace(x, body=_with_places(x.body, places))
        for x in nodes
    )


class _Numbering:
    """Off its guard, a place is past the end. So each symbol can be one-to-one on all integers."""

    def __init__(
        self, theory: Theory, nodes: Nodes, own: Definition, paths: Sequence[_Path]
    ) -> None:
        self._outer, size = own.arguments, total(theory, nodes)
        self._nodes = _with_places(nodes, iter(enumerate(xs for xs, _ in paths)))
        outer, arity, place = self._outer, len(self._outer), variable()
        which = theory.symbol("which", arity + 1, INT, partial(self._owner, 0))
        self.places: list[Symbol] = []
        facts: list[Expr] = []
        in_use = between(0, place, size)
        owner = call(which, [*outer, place]) if len(paths) > 1 else 0
        for number, (xs, guard) in enumerate(paths):
            meaning = partial(self._place, number)
            symbol = theory.symbol("place", arity + len(xs), INT, meaning, degree=degree_of(size))
            symbol.is_natural, symbol.facts, here = True, facts, call(symbol, [*outer, *xs])
            inverses = [
                theory.symbol("at", arity + 1, INT, partial(self._owner, i), degree=degree_of(x))
                for i, x in enumerate(xs, 1)
            ]
            undone = [equals(call(f, [*outer, here]), x) for f, x in zip(inverses, xs, strict=True)]
            undone += [equals(call(which, [*outer, here]), number)] * (len(paths) > 1)
            in_range = equals(guard, less(here, size))
            facts += [for_all([*outer, *xs], fact) for fact in (in_range, all_of(undone))]
            found = [call(f, [*outer, place]) for f in inverses]
            filled = equals(call(symbol, [*outer, *found]), place)
            facts.append(
                for_all([*outer, place], implies(all_of((in_use, equals(owner, number))), filled))
            )
            # The facts keep the plain symbols, or the rules below would simplify them away.
            self.places.append(symbol if outer else self._with_rules(symbol, inverses))
        facts.append(for_all([*outer, place], implies(in_use, between(0, owner, len(paths)))))

    def _with_rules(self, plain: Symbol, inverses: list[Symbol]) -> Symbol:
        symbol = replace(plain, numbering=self)
        symbol.inverses = [
            replace(f, inverts=(symbol, i), facts=plain.facts) for i, f in enumerate(inverses)
        ]
        return symbol

    def _table(self, world: Any, outer: Sequence[int]) -> dict[Any, int]:
        def listed() -> dict[Any, int]:
            found = items_in(world, self._nodes, dict(zip(self._outer, outer, strict=True)))
            keys = ((number, *map(given.get, xs)) for ((number, xs), _), given in found)
            return dict(zip(keys, count()))

        return world.remembered((self, *outer), listed)  # type: ignore[no-any-return]

    def _place(self, number: int, world: Any, *arguments: int) -> int:
        table = self._table(world, arguments[: len(self._outer)])
        return table.setdefault((number, *arguments[len(self._outer) :]), len(table))

    def _owner(self, part: int, world: Any, *arguments: int) -> int:
        owners = (
            key for key, x in self._table(world, arguments[:-1]).items() if x == arguments[-1]
        )
        return next((key[part] for key in owners if part < len(key)), 0)


def items_in(world: Any, nodes: Nodes, given: Binding, ordered: bool = True) -> list[Any]:
    """Each item that is there in a concrete world, with the values of its variables."""
    found = []
    for node in nodes:
        if isinstance(node, Item):
            found.append((node.value, given))
            continue
        turns = world.solutions(node.variables, node.guard, given)
        inner = [x for turn in turns for x in items_in(world, node.body, turn, ordered)]
        world.guessed |= ordered and len(inner) > 1 and node.order[:1] not in ((), (LISTED,))
        found += inner
    return found
