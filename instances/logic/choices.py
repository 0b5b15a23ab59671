"""Unknowns that take one of a few values, such as a colour or the vertex at a position."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from instances.logic.circuit import Circuit
from instances.logic.unknown import Unknown, Valuation
from instances.logic.values import Arithmetic, Bit, Sum, Truth, add_up, all_of, any_of, not_
from instances.plain import frozen


class Choice(Arithmetic):
    """A truth value for each possible value, of which exactly one holds."""

    __slots__ = ("cases",)

    def __init__(self, circuit: Circuit, cases: dict[Any, Truth]) -> None:
        self.circuit = circuit
        self.cases = cases

    @classmethod
    def fresh(cls, circuit: Circuit, values: Iterable[Hashable]) -> "Choice":
        cases: dict[Any, Truth] = {value: Bit.fresh(circuit) for value in values}
        circuit.facts.append(add_up(cases.values()) == 1)
        return cls(circuit, cases)

    def linear(self) -> Sum:
        amount = add_up(value * case for value, case in self.cases.items())
        return amount if isinstance(amount, Sum) else Sum(self.circuit, {}, amount)

    def substitute(self, valuation: Valuation) -> Any:
        return next(value for value, case in self.cases.items() if valuation(case))

    def __eq__(self, other: Any) -> Truth:  # type: ignore[override]
        if isinstance(other, Choice):
            return any_of(case & other.cases.get(v, False) for v, case in self.cases.items())
        if isinstance(other, Unknown):
            return super().__eq__(other)
        return self.cases.get(other, False)

    def __getitem__(self, key: Any) -> Any:
        return lookup(self, key)

    def __ge__(self, other: Any) -> Truth:
        if isinstance(other, Unknown):
            return super().__ge__(other)
        return all_of(not_(case) for value, case in self.cases.items() if value < other)

    def __le__(self, other: Any) -> Truth:
        if isinstance(other, Unknown):
            return super().__le__(other)
        return all_of(not_(case) for value, case in self.cases.items() if value > other)

    __hash__ = Unknown.__hash__


def choice_of(cases: Iterable[tuple[Any, Truth]]) -> Any:
    """The value whose condition holds, given conditions of which exactly one does."""
    conditions: dict[Any, list[Truth]] = {}
    for value, condition in cases:
        if condition is True:
            return value
        if isinstance(condition, Bit):
            circuit = condition.circuit
            conditions.setdefault(value, []).append(condition)
    if len(conditions) < 2:
        return next(iter(conditions), None)
    return Choice(circuit, {value: any_of(ways) for value, ways in conditions.items()})


def apply(function: Callable[[Any], Any], value: Any) -> Any:
    """``function(value)``, where the value may be an unknown label or item."""
    if isinstance(value, Bit):
        return if_else(value, function(True), function(False))
    if not isinstance(value, Choice):
        return function(value)
    return _merge([(function(option), case) for option, case in value.cases.items()])


def lookup(table: Any, *keys: Any) -> Any:
    """``table[key]``, or ``table[key1][key2]`` and so on. Keys may be unknown labels or items."""
    if not keys:
        return table
    if isinstance(table, Choice):
        return apply(lambda option: lookup(option, *keys), table)
    return apply(lambda option: lookup(table[option], *keys[1:]), keys[0])


def if_else(condition: Truth, then: Any, otherwise: Any) -> Any:
    """``then if condition else otherwise``, for truth values, numbers, labels and items."""
    if type(condition) is Bit:
        return _merge([(then, condition), (otherwise, not_(condition))])
    return then if condition else otherwise


def first_true(truths: Iterable[Truth]) -> Any:
    """The index of the first true value, or the number of values if none is true."""
    cases: list[tuple[int, Truth]] = []
    none_yet: Truth = True
    place = -1
    for place, given in enumerate(truths):
        truth = given if type(given) is Bit else bool(given)
        if truth is False:
            continue
        if truth is True and not cases:
            return place
        cases.append((place, none_yet & truth))
        none_yet &= not_(truth)
    return choice_of([*cases, (place + 1, none_yet)])


def position(sequence: Iterable[Any], item: Hashable) -> Any:
    """Where an item stands in a sequence that holds it exactly once."""
    return choice_of(enumerate(entry == item for entry in sequence))


def _merge(outcomes: list[tuple[Any, Truth]]) -> Any:
    if all(isinstance(result, Bit | bool) for result, _ in outcomes):
        return all_of(not_(case) | result for result, case in outcomes)
    if any(isinstance(result, Sum | Bit) for result, _ in outcomes):
        return add_up(result * case for result, case in outcomes)
    return choice_of(
        (value, case & inner)
        for result, case in outcomes
        for value, inner in (
            result.cases.items() if isinstance(result, Choice) else [(frozen(result), True)]
        )
    )
