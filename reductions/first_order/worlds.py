"""The value of a term where every symbol has its concrete meaning."""

from collections.abc import Callable, Iterator
from typing import Any

from reductions.first_order.quantifiers import Binding, Variables, limits
from reductions.first_order.terms import (
    AND,
    AT_MOST,
    CALL,
    EQUALS,
    EXISTS,
    IF,
    IFF,
    LINEAR,
    NOT,
    PRODUCT,
    QUOTIENT,
    VAR,
    Expr,
    Term,
    binds,
    conjuncts,
    free_in,
)


class World:
    """A variable that its guard does not plainly bound is tried from -reach to reach."""

    def __init__(self, reach: int, tick: Callable[[float], None], **known: Any) -> None:
        self.reach, self.known, self._tick = reach, known, tick
        self.guessed = False
        """A value rested on an order that Python chooses, which may have been another."""
        self._values: dict[Any, Any] = {}
        self._plans: dict[Any, Any] = {}

    def remembered(self, key: Any, find: Callable[[], Any]) -> Any:
        if key not in self._values:
            self._values[key] = find()
        return self._values[key]

    def value(self, term: Expr, given: Binding) -> Any:
        if type(term) is not Term:
            return term
        op, args, value = term.op, term.args, self.value
        if op == VAR:
            return given[term]
        if op == NOT:
            return not value(args[0], given)
        if op == AND:
            return all(value(x, given) for x in args)
        if op == IF:
            return value(args[1] if value(args[0], given) else args[2], given)
        if op == EXISTS:
            found = self.solutions(binds(term), args[0], given)
            return self.remembered((term, *map(given.get, term.free)), lambda: any(found))
        return self._operated(term, [value(x, given) for x in args])

    def _operated(self, term: Term, values: list[Any]) -> Any:
        op, data = term.op, term.data
        if op == CALL:
            return self.remembered((data.name, *values), lambda: data.meaning(self, *values))
        if op == LINEAR:
            return data[0] + sum(x * c for x, c in zip(values, data[1:], strict=True))
        if op == AT_MOST:
            return values[0] <= data
        if op in (EQUALS, IFF):
            return values[0] == (data if op == EQUALS else values[1])
        if op == PRODUCT:
            return values[0] * values[1]
        assert op == QUOTIENT
        return values[0] // values[1] if values[1] > 0 else 0

    def solutions(self, variables: Variables, guard: Expr, given: Binding) -> Iterator[Binding]:
        """In ascending order."""
        if not variables:
            yield from [given] if self.value(guard, given) else []
            return
        key = guard, *variables
        if key not in self._plans:
            self._plans[key] = list(_plan(variables, guard))
        yield from self._extended(self._plans[key], given)

    def _extended(self, plan: list[Any], given: Binding) -> Iterator[Binding]:
        (unknown, lows, stops, tests), *later = plan
        low = max((self.value(x, given) for x in lows), default=-self.reach)
        stop = min((self.value(x, given) for x in stops), default=self.reach + 1)
        for number in range(low, stop):
            self._tick(1)
            more = {**given, unknown: number}
            if all(self.value(x, more) for x in tests):
                yield from self._extended(later, more) if later else [more]


def _plan(variables: Variables, guard: Expr) -> Iterator[Any]:
    """For each variable, its limits and the parts of the guard that can then be tested."""
    untested = conjuncts(guard)
    for place, unknown in enumerate(variables):
        later = variables[place + 1 :]
        sides = limits(unknown, guard)[:2]
        lows, stops = ([x for x in side if free_in(x).isdisjoint(later)] for side in sides)
        tests = [x for x in untested if free_in(x).isdisjoint(later)]
        untested = tuple(x for x in untested if not free_in(x).isdisjoint(later))
        yield unknown, lows, stops, sorted(tests, key=lambda x: getattr(x, "height", 0))
