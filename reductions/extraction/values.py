"""What Python's values are, where an instance has no particular size."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from reductions.first_order.quantifiers import Binding, renaming, substituted
from reductions.first_order.terms import (
    REAL,
    Expr,
    Term,
    add,
    all_of,
    any_of,
    is_number,
    ite,
    sort_of,
)

Cases = list[tuple[Any, Expr]]
SETS = (set, frozenset)
_IN_WORDS = {
    **dict.fromkeys(("Listed", "Sealed", "DirectedListed", "DirectedSealed"), "a graph"),
    **dict.fromkeys(("Text", "Spelt"), "text"),
    "Lazy": "an iterator",
    "Closure": "a function",
    "_Case": "the step's case",
}


class Unread(Exception):
    """The code does something that has no first-order reading here."""


@dataclass(frozen=True)
class Name:
    """The source's vertex or element at a position. Nothing else is known about it."""

    position: Expr


@dataclass(frozen=True)
class Spelt:
    """Text with integers in it, such as ``f"x{i}"``. No other numbers would spell the same."""

    pieces: tuple[str, ...]
    numbers: tuple[Expr, ...]

    def __str__(self) -> str:
        return "".join(f"{x}{y}" for x, y in zip(self.pieces, (*self.numbers, ""), strict=True))

    @classmethod
    def of(cls, text: str) -> "Spelt":
        parts = re.split(r"(0|-?[1-9][0-9]*)", text)
        return cls(tuple(parts[::2]), tuple(map(int, parts[1::2])))


@dataclass(frozen=True, eq=False)
class Union:
    """Values of different forms, of which exactly one applies."""

    cases: Cases


@dataclass(frozen=True, eq=False)
class Item:
    value: Any


@dataclass(frozen=True, eq=False)
class Loop:
    """Its body, once for each solution of the guard. With no variables it is an ``if``."""

    variables: tuple[Term, ...]
    guard: Expr
    body: "Nodes"
    order: tuple[Any, ...] = ()
    """Names the order in which all of its items come. Without one, its variable ascends."""
    degree: float = 0
    """Of a polynomial that bounds the number of solutions."""


Nodes = tuple[Item | Loop, ...]


@dataclass(frozen=True, eq=False)
class Items:
    """What a collection holds. A dict's items are pairs, and a key or a member may repeat."""

    kind: type
    nodes: Nodes
    is_distinct: bool = False
    span: tuple[Expr, Expr] | None = None
    """The start and the stop of a range."""
    had_default: bool = False
    """It is a defaultdict or a Counter that was stored, in which every key read must be there."""


@dataclass(eq=False)
class Record:
    """An object, whose attributes are fixed once it is made."""

    kind: type
    fields: dict[str, Any] = field(default_factory=dict)


class Leaf(NamedTuple):
    """An item, with all of the loops around it."""

    variables: tuple[Term, ...]
    guard: Expr
    value: Any
    order: tuple[Any, ...]
    degree: float


def when(condition: Expr, body: Nodes) -> Nodes:
    if condition is True:
        return body
    return (Loop((), condition, body),) if body and condition is not False else ()


def around(loop: Loop, body: Nodes) -> Nodes:
    """The loop with another body."""
    return (replace(loop, body=body),) if body and loop.guard is not False else ()


def listing(values: Iterable[Any]) -> Nodes:
    return tuple(map(Item, values))


def known_items(nodes: Nodes) -> list[Any] | None:
    """The values, if their number and order are known."""
    values = [node.value for node in nodes if type(node) is Item]
    return values if len(values) == len(nodes) else None


def put_in(value: Any, binding: Binding, is_renaming: bool = False) -> Any:
    """The value with terms for some of its variables."""

    def visit(part: Any) -> Any:
        kind = type(part)
        if kind is Term:
            return substituted(part, binding, is_renaming)
        if kind is tuple:
            return tuple(map(visit, part))
        if kind is Item or kind is Name:
            return kind(visit(part.value if kind is Item else part.position))
        if kind is Spelt:
            return Spelt(part.pieces, visit(part.numbers))
        if kind is Loop:
            if not binding.keys().isdisjoint(part.variables):
                part = entered(part)
            return replace(
                part, guard=visit(part.guard), body=visit(part.body), order=visit(part.order)
            )
        if kind is Items:
            return replace(part, nodes=visit(part.nodes), span=visit(part.span))
        if kind is Union:
            return merged([(visit(x), visit(case)) for x, case in part.cases])
        if kind is Record:
            return Record(part.kind, {name: visit(x) for name, x in part.fields.items()})
        return part

    return visit(value) if binding else value


def entered(loop: Loop) -> Loop:
    """The loop with variables that nothing else has."""
    fresh = renaming(loop.variables)
    guard, body, order = put_in((loop.guard, loop.body, loop.order), fresh, True)
    return Loop(tuple(fresh.values()), guard, body, order, loop.degree)


def each_item(nodes: Nodes, change: Callable[[Any], Nodes], fresh: bool = True) -> Nodes:
    """Each item replaced by some nodes. A change that brings in no terms needs nothing fresh."""
    changed: list[Item | Loop] = []
    for node in nodes:
        if isinstance(node, Item):
            changed += change(node.value)
        else:
            loop = entered(node) if fresh else node
            changed += around(loop, each_item(loop.body, change, fresh))
    return tuple(changed)


def items_of(nodes: Nodes) -> Iterator[Any]:
    """Only their forms mean anything outside their loops."""
    for node in nodes:
        yield from [node.value] if isinstance(node, Item) else items_of(node.body)


def leaves(nodes: Nodes) -> Iterator[Leaf]:
    for node in nodes:
        if isinstance(node, Item):
            yield Leaf((), True, node.value, (), 0)
            continue
        loop = entered(node)
        own = (str(len(loop.variables)), *loop.order) if loop.variables or loop.order else ()
        for variables, inner, value, order, degree in leaves(loop.body):
            if (guard := all_of((loop.guard, inner))) is not False:
                yield Leaf(
                    loop.variables + variables, guard, value, own + order, loop.degree + degree
                )


def merged(cases: Iterable[tuple[Any, Expr]]) -> Any:
    """The value whose condition holds, given that exactly one does."""
    groups: dict[Hashable, Cases] = {}
    for outer, condition in cases:
        if condition is True:
            return outer
        for value, inner in outer.cases if type(outer) is Union else [(outer, True)]:
            if (both := all_of((condition, inner))) is not False:
                groups.setdefault(_form(value), []).append((value, both))
    if len(groups) < 2:
        return next(map(_blended, groups.values()), None)
    return Union([(_blended(x), any_of(case for _, case in x)) for x in groups.values()])


def _form(value: Any) -> Any:
    kind = type(value)
    if kind is tuple:
        return tuple(map(_form, value))
    if kind is Spelt:
        return Spelt, value.pieces
    if is_number(value):
        return Term, sort_of(value)
    return Name if kind is Name else (kind, repr(value) if kind in (str, float) else id(value))


def _blended(cases: Cases) -> Any:
    last = cases[-1][0]
    if type(last) is tuple:
        return tuple(_blended([(x[i], case) for x, case in cases]) for i in range(len(last)))
    if type(last) is Spelt:
        return Spelt(last.pieces, _blended([(x.numbers, case) for x, case in cases]))
    if type(last) is Name:
        return Name(_blended([(x.position, case) for x, case in cases]))
    for value, case in cases[-2::-1] if is_number(last) and len(cases) > 1 else ():
        last = ite(case, value, last)
    return last


def options_of(value: Any) -> Cases | None:
    """The forms that a value may have. A tuple is split at its first part that has several."""
    if type(value) is Union:
        return value.cases
    for place, part in enumerate(value) if type(value) is tuple else ():
        if options := options_of(part):
            return [((*value[:place], x, *value[place + 1 :]), case) for x, case in options]
    return None


def taken_apart(key: Any) -> tuple[Hashable, list[Expr]]:
    """A key of one form, as a pattern and the integers that fill it."""
    kind = type(key)
    if kind is tuple:
        parts = list(map(taken_apart, key))
        return tuple(pattern for pattern, _ in parts), [x for _, some in parts for x in some]
    if kind is Name:
        return Name, [key.position]
    if kind is Spelt:
        return Spelt(key.pieces, ()), list(key.numbers)
    if is_number(key) and sort_of(key) != REAL:
        return int, [add(key)]
    if kind is str or key is None:
        return key, []
    raise Unread(f"{described(key)} cannot be a key or a name here; use a tuple")


def put_together(
    pattern: Hashable, numbers: Iterator[Any], name: Callable[[Any], Any] = Name
) -> Any:
    if type(pattern) is tuple:
        return tuple(put_together(part, numbers, name) for part in pattern)
    if type(pattern) is Spelt:
        text = Spelt(pattern.pieces, tuple(next(numbers) for _ in pattern.pieces[1:]))
        return text if Term in map(type, text.numbers) else str(text)
    return name(next(numbers)) if pattern is Name else next(numbers) if pattern is int else pattern


def described(value: Any) -> str:
    if type(value) is Name:
        return "a vertex or element of the source"
    kind = getattr(value, "kind", None) if type(value).__module__.startswith(__package__) else None
    if is_number(value):
        return "a number"
    name = (kind or type(value)).__name__
    return _IN_WORDS.get(name, f"a {name.lstrip('_')}")


def joined(parts: Sequence[tuple[Nodes, Expr]]) -> Nodes:
    """The nodes of whichever case holds. One item in each stays one, so that places stay plain."""
    singles = [(x[0].value, case) for x, case in parts if len(x) == 1 and type(x[0]) is Item]
    if parts and len(singles) == len(parts):
        return (Item(merged(singles)),)
    return tuple(node for nodes, case in parts for node in when(case, nodes))
