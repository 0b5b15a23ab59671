"""The primitives with which models speak of an arbitrary instance or witness."""

import ast
from dataclasses import dataclass
from functools import cache, partial, reduce
from operator import getitem
from typing import Any

from reductions.extraction.builtins import bounded, whole
from reductions.extraction.equality import (
    as_nodes,
    as_number,
    families_in,
    is_one_to_one,
    is_subset,
    of_one_form,
    repeats,
)
from reductions.extraction.objects import Closure, Primitive, Text, stands_for
from reductions.extraction.places import LISTED, item_at, items_in
from reductions.extraction.reader import Reader
from reductions.extraction.values import (
    SETS,
    Item,
    Items,
    Loop,
    Name,
    Record,
    Spelt,
    Union,
    Unread,
    leaves,
    merged,
    put_together,
    taken_apart,
)
from reductions.first_order.quantifiers import Binding
from reductions.first_order.terms import (
    BOOL,
    INT,
    REAL,
    Expr,
    Symbol,
    Term,
    add,
    any_of,
    call,
    equals,
    implies,
    is_number,
    ite,
    not_,
)
from reductions.instances import limits, logic
from reductions.instances.logic.collections import takes_parts

WRONG_GUESS = "a vertex may come in only with its edges"


@dataclass(frozen=True)
class Secret:
    """A field of the instance, or a witness, of which the code can only ask questions."""

    label: str
    path: tuple[Any, ...]
    """Leads to its concrete value among what a world knows."""


@Primitive
def part_of(reader: Reader, secret: Secret, place: int) -> Secret:
    return Secret(secret.label, (*secret.path, place))


@cache
def _compiled(node: ast.Lambda) -> Any:
    return compile(ast.Expression(node), "<meaning>", "eval")


def _as_function(closure: Closure) -> Any:
    """A model's lambda, which says how to get an answer from a concrete value."""
    return eval(_compiled(closure.node), closure.function.__globals__)


def _asking(sort: str, **more: Any) -> Primitive:
    def ask(reader: Reader, secret: Secret, answer: Closure, *key: Any) -> Expr:
        def of_one_form(key: Any) -> Expr:
            pattern, numbers = taken_apart(key)

            def meaning(world: Any, *arguments: int) -> Any:
                value = _known(world, secret)
                try:
                    found = _as_function(answer)(
                        value, *put_together(pattern, iter(arguments), int)
                    )
                except LookupError:  # Off its domain a symbol may have any value.
                    found = 0
                return bool(found) if sort == BOOL else found + 0

            make = partial(reader.theory.symbol, secret.label, len(numbers), sort, meaning, **more)
            return call(reader.theory.once((secret, answer.node, pattern), make), numbers)

        found = reader.each_form(of_one_form, reader.key(key))
        if more.get("is_size") and not key and secret.path[0] == "instance":
            reader.size = add(reader.size, found)
        return found

    return Primitive(ask)


truth_of, number_of, real_of = map(_asking, (BOOL, INT, REAL))
size_of = _asking(INT, is_natural=True, is_size=True, degree=1)
small_number_of = _asking(INT, degree=1)


@Primitive
def any_order(reader: Reader) -> Any:
    """Names some auxiliary ranks and marks, which have nothing to do with any others."""
    return reader.any_order()


def _auxiliary(hint: str, sort: str) -> Primitive:
    def ask(reader: Reader, order: Any, item: Any) -> Expr:
        def of_one_form(key: Any) -> Expr:
            pattern, numbers = taken_apart(key)

            def meaning(world: Any, *arguments: int) -> int:
                world.guessed, ranks = True, world.remembered(hint, dict)
                return ranks.setdefault((pattern, arguments), len(ranks))  # type: ignore[no-any-return]

            make = partial(reader.theory.symbol, hint, len(numbers), sort, meaning)
            return call(reader.theory.once((hint, pattern), make), numbers)

        return reader.each_form(of_one_form, (order, item))

    return Primitive(ask)


rank_in, is_marked_in = _auxiliary("rank", INT), _auxiliary("marked", BOOL)


@Primitive
def decided(reader: Reader, decide: Closure, given: Any, if_true: Expr, if_false: Expr) -> Expr:
    """A truth that implies one of two things, for some auxiliary ranks and marks."""
    live, given = reader.theory.live, reader.snapshot(given, False)

    def meaning(world: Any, *arguments: int) -> bool:
        return bool(
            _as_function(decide)(*concrete(world, given, dict(zip(live, arguments, strict=True))))
        )

    symbol: Symbol = reader.theory.symbol("holds", len(live), BOOL, meaning)
    truth = call(symbol, live)
    symbol.facts = [
        reader.everywhere(implies(x, y)) for x, y in ((truth, if_true), (not_(truth), if_false))
    ]
    return truth


@Primitive
def assume(reader: Reader, truth: Any) -> None:
    reader.facts.append(reader.everywhere(reader.truth(truth)))


@stands_for(logic.require)
@Primitive
def require(reader: Reader, condition: Any, message: Any, error: Any = None) -> None:
    reader.insist(
        reader.truth(condition), message if type(message) is str else "a requirement may fail", True
    )


@Primitive
def refuse(reader: Reader, why: str) -> None:
    raise Unread(why)


@stands_for(limits.within)
@Primitive
def _within(reader: Reader, amount: Any, limit: Any, what: Any) -> None:
    """A proof is about the mathematics, where no instance is too large."""


@Primitive
def name_at(reader: Reader, position: Expr, may_be_none: bool = False) -> Name:
    reader.has_odd_names |= may_be_none
    return Name(position)


@Primitive
def is_none(reader: Reader, value: Any) -> Expr:
    def test(one: Any) -> Expr:
        return (type(one) is not Name or reader.has_odd_names) and reader.is_same(one, None)

    return reader.each(test, value)


@Primitive
def any_text(reader: Reader) -> Text:
    return Text()


@Primitive
def as_listed(reader: Reader, items: Any, *order: Any) -> Items:
    """One family of items, in an order of the instance's own. There are at most its size."""
    pattern, numbers = taken_apart(order)
    token = LISTED, repr(pattern), *numbers
    loops = (
        Loop(x.variables, x.guard, (Item(x.value),), token, 1)
        for x in leaves(reader.contents(items))
    )
    return Items(tuple, tuple(loops), True)


@Primitive
def without_repeats(reader: Reader, kind: type, items: Any) -> Any:
    """A set or a dict, of items whose members or keys are known to differ."""
    return reader.new(kind, reader.contents(items), True)


@Primitive
def has_repeats(reader: Reader, items: Any) -> Expr:
    return repeats(reader.theory, reader.contents(items))


@Primitive
def integer(reader: Reader, value: Any) -> Expr:
    return whole(reader, value)


@Primitive
def polynomial(reader: Reader, value: Any) -> Expr:
    """An integer that counts what a construction builds."""
    reader.degree = max(reader.degree, bounded(reader, value := whole(reader, value)))
    return value


@Primitive
def exact(reader: Reader, value: Any) -> Any:
    def converted(one: Any) -> Expr:
        if not is_number(one := as_number(one)):
            raise Unread("a weight is not a number")
        return add(one)

    value = reader.each(converted, value)
    if type(value) is not Union:
        return value
    (one, case), (other, _) = value.cases  # An integer and a real.
    return ite(case, one, other)


@Primitive
def is_known(reader: Reader, value: Any) -> bool:
    return type(value) in (int, str, bool)


@Primitive
def applied(reader: Reader, function: Any, item: Any) -> Any:
    """As a logic helper calls a function: with an item's parts, if it has several parameters."""
    if type(function) is Closure:
        spreads = len(function.node.args.args) - len(function.defaults) > 1
    elif hasattr(function, "receiver"):
        inner = function.function
        spreads = hasattr(inner, "__code__") and takes_parts(inner.__get__(function))
    else:
        spreads = takes_parts(function)
    if not spreads:
        return reader.call(function, [item])
    return reader.each(lambda x: reader.call(function, _parts(reader, x)), item)


def _parts(reader: Reader, item: Any) -> list[Any]:
    if type(item) is not tuple:
        raise Unread("an item's parts must be known in number")
    return list(item)


def concrete(world: Any, value: Any, given: Binding) -> Any:
    """The Python value in a world. A model's ``real`` makes what it stands for."""
    kind = type(value)
    if kind is Term or kind is Name:
        return world.value(value if kind is Term else value.position, given)
    if kind is tuple:
        return tuple(concrete(world, part, given) for part in value)
    if kind is Spelt:
        return str(Spelt(value.pieces, concrete(world, value.numbers, given)))
    if kind is Union:
        return concrete(
            world, next(x for x, case in value.cases if world.value(case, given)), given
        )
    if kind is Items:
        found = items_in(world, value.nodes, given, value.kind not in (dict, *SETS))
        return (list if value.kind is range else value.kind)(concrete(world, *x) for x in found)
    if kind is Record:
        parts = _Fields(world, value, given)
        return value.kind.real(parts) if hasattr(value.kind, "real") else parts
    return "" if kind is Text else value


class _Fields:
    def __init__(self, world: Any, record: Record, given: Binding) -> None:
        self.__dict__["_parts"] = world, record, given

    def __getattr__(self, name: str) -> Any:
        world, record, given = self._parts
        found = record.fields[name] if name in record.fields else getattr(record.kind, name)
        return concrete(world, found, given)


@Primitive
def hashed(reader: Reader, value: Any) -> Any:
    return reader.key(value)


@Primitive
def at_place(reader: Reader, row: Any, place: Expr) -> Any:
    """``row[place]``, for a place that is known to be in range."""
    return item_at(reader.theory, reader.contents(row), place)


@Primitive
def item_like(reader: Reader, secret: Secret, items: Any, place: Expr) -> Any:
    """What a secret list has at a place: any value with the form of one of the items."""
    forms = (x for leaf in leaves(reader.contents(items)) for x in of_one_form(leaf))
    widths = {pattern: len(numbers) for pattern, numbers in (taken_apart(x.value) for x in forms)}

    def asked(*question: Any) -> Expr:
        def meaning(world: Any, at: int) -> int:
            row = _known(world, secret)
            found = (_filling(x, row[at]) if 0 <= at < len(row) else None for x in widths)
            form, numbers = next(((i, x) for i, x in enumerate(found) if x is not None), (0, []))
            return (numbers[question[1] :] or [0])[0] if question else form

        make = partial(reader.theory.symbol, secret.label, 1, INT, meaning)
        return call(reader.theory.once((secret, *question), make), [place])

    cases, taken = [], False
    for form, (pattern, width) in enumerate(widths.items(), 1):
        case = not_(taken) if form == len(widths) else equals(asked(), form - 1)
        cases.append((put_together(pattern, iter([asked(form, i) for i in range(width)])), case))
        taken = any_of((taken, case))
    return merged(cases)


def _filling(pattern: Any, value: Any) -> list[int] | None:
    if type(pattern) is not tuple:
        return (
            [value]
            if pattern in (int, Name) and type(value) is int
            else []
            if pattern == value
            else None
        )
    if type(value) is not tuple or len(value) != len(pattern):
        return None
    parts = list(map(_filling, pattern, value))
    return None if None in parts else [x for part in parts for x in part or ()]


def _known(world: Any, secret: Secret) -> Any:
    return reduce(getitem, secret.path, world.known)


@Primitive
def compacted(reader: Reader, members: Any, drops_repeats: bool = False) -> Any:
    """The same set, put more simply.

    A vertex that comes in as the end of many edges was most likely added by itself as well.
    """
    if type(held := reader.held(members)) is not Items or held.kind is not set:
        return members
    kept = families = families_in(held.nodes)
    if drops_repeats and reader.may_guess:
        plain = {taken_apart(x.value)[0] for x in families if x.variables and is_one_to_one(x)}
        kept = [x for x in families if is_one_to_one(x) or taken_apart(x.value)[0] not in plain]
    left = Items(set, tuple(node for leaf in kept for node in as_nodes(leaf)))
    dropped = tuple(node for leaf in families if leaf not in kept for node in as_nodes(leaf))
    reader.insist(is_subset(reader.theory, Items(set, dropped), left), WRONG_GUESS)
    return left


@Primitive
def may_repeat(reader: Reader, members: Any) -> bool:
    """Whether many turns of some loop may give the same member."""
    return not all(map(is_one_to_one, families_in(reader.contents(members, True))))
