"""Quantifiers, sizes and choices over a collection's nodes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from reductions.extraction.values import (
    Cases,
    Item,
    Leaf,
    Loop,
    Nodes,
    entered,
    leaves,
    merged,
    put_in,
)
from reductions.first_order.quantifiers import exists, solved
from reductions.first_order.terms import (
    BOOL,
    Expr,
    add,
    all_of,
    any_of,
    call,
    ite,
    not_,
    times,
)
from reductions.first_order.theory import Theory, definition


def some(nodes: Nodes, test: Callable[[Any], Expr] = lambda _: True) -> Expr:
    """Whether any item passes."""
    found: dict[Expr, list[Expr]] = {}
    for node in nodes:
        if isinstance(node, Item):
            guard, passes = True, test(node.value)
        elif node.variables:
            loop = entered(node)
            guard, passes = (
                True,
                exists(loop.variables, all_of((loop.guard, some(loop.body, test)))),
            )
        else:
            guard, passes = node.guard, some(node.body, test)
        found.setdefault(guard, []).append(passes)
    passing = {guard: any_of(parts) for guard, parts in found.items()}
    return any_of(
        passes if passing.get(not_(guard)) is passes else all_of((guard, passes))
        for guard, passes in passing.items()
    )


def total(theory: Theory, nodes: Nodes, amount: Callable[[Any], Expr] = lambda _: 1) -> Expr:
    """What shares its loops is added up in one sum."""

    def parts(nodes: Nodes) -> list[Leaf]:
        here, deeper = [], []
        for node in nodes:
            if isinstance(node, Item):
                here.append(amount(node.value))
                continue
            loop = entered(node)
            for inner in parts(loop.body):
                guard, variables = (
                    all_of((loop.guard, inner.guard)),
                    loop.variables + inner.variables,
                )
                if variables:
                    deeper.append(
                        Leaf(variables, guard, inner.value, (), loop.degree + inner.degree)
                    )
                else:
                    here.append(ite(guard, inner.value, 0))
        return [Leaf((), True, add(*here), (), 0), *deeper]

    return add(*(theory.total(x.variables, x.guard, x.value, x.degree) for x in parts(nodes)))


def backwards(nodes: Nodes) -> Nodes:
    turned: list[Item | Loop] = []
    for node in nodes[::-1]:
        if isinstance(node, Loop) and node.order:
            node = replace(node, order=("reversed", *node.order))
        elif isinstance(node, Loop):
            flipped = {x: times(x, -1) for x in node.variables}
            guard, body = put_in((node.guard, backwards(node.body)), flipped)
            node = replace(node, guard=guard, body=body)
        turned.append(node)
    return tuple(turned)


def first(theory: Theory, nodes: Nodes) -> Any:
    """The first item, if there is one."""
    cases: Cases = []
    none_yet: Expr = True
    for node in nodes:
        if isinstance(node, Item):
            value = node.value
        elif node.order:
            found = [_picked(theory, leaf, "first") for leaf in leaves((node,))]
            value = any_one(theory, found)
        elif node.variables:
            loop = entered(node)
            least = theory.chosen(loop.variables, all_of((loop.guard, some(loop.body))))
            value = first(theory, put_in(loop.body, dict(zip(loop.variables, least, strict=True))))
        else:
            value = first(theory, node.body)
        there = some((node,))
        cases.append((value, all_of((none_yet, there))))
        if (none_yet := all_of((none_yet, not_(there)))) is False:
            break
    return merged(cases)


def last(theory: Theory, nodes: Nodes) -> tuple[Any, Expr]:
    """The last item, and whether there is one. It is meant for nodes that seldom hold several."""
    cases: Cases = []
    found: Expr = False
    for node in nodes[::-1]:
        if isinstance(node, Item):
            value, there = node.value, True
        elif node.variables or node.order:
            options = [_picked(theory, leaf, "last") for leaf in leaves((node,))]
            value, there = any_one(theory, options), any_of(case for _, case in options)
        else:
            value, there = last(theory, node.body)
            there = all_of((node.guard, there))
        cases.append((value, all_of((not_(found), there))))
        found = any_of((found, there))
    return merged(cases), found


def _picked(theory: Theory, leaf: Leaf, end: str) -> tuple[Any, Expr]:
    """The leaf's item at that end, and whether it has any."""
    left, binding, guard = solved(leaf.variables, leaf.guard)
    if left:
        picks = theory.chosen(leaf.variables, leaf.guard, (end, *leaf.order))
        binding = dict(zip(leaf.variables, picks, strict=True))
    return put_in(leaf.value, binding), exists(left, guard)


def any_one(theory: Theory, options: Cases) -> Any:
    """One of the values whose condition holds. Which, if several do, is left open."""
    cases: Cases = []
    taken: Expr = False
    for place, (value, case) in enumerate(options):
        clash = all_of((case, any_of(other for _, other in options[place + 1 :])))
        wins = all_of((not_(taken), case, not_(all_of((clash, _open(theory, clash))))))
        cases.append((value, wins))
        taken = any_of((taken, wins))
    return merged(cases)


def _open(theory: Theory, clash: Expr) -> Expr:
    """A truth that may differ wherever the code around it runs."""
    if clash is False:
        return False
    own = definition([], [clash, *theory.live])

    def meaning(world: Any, *arguments: int) -> bool:
        world.guessed |= world.value(
            own.terms[0], dict(zip(own.parameters, arguments, strict=True))
        )
        return False

    return call(theory.symbol("later", len(own.arguments), BOOL, meaning), own.arguments)
