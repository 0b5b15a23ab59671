"""What a witness looks like, before the verifier says whether it is a good one."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from functools import partial
from itertools import combinations, permutations, product
from math import perm, prod
from operator import index
from random import Random
from typing import Any

from instances import plain
from instances.errors import NotAWitness
from instances.logic import all_of, apply, count, edges_of, image, require
from instances.logic.choices import Choice
from instances.logic.circuit import Circuit
from instances.logic.collections import Possible, entries
from instances.logic.unknown import Unknown
from instances.logic.values import Bit, Truth, add_up, not_

__all__ = [
    "Assignment",
    "EdgeSubset",
    "Integers",
    "Labelling",
    "Permutation",
    "Shape",
    "Subset",
    "Together",
]


class Shape:
    """A family of candidate witnesses."""

    finite = True

    def clean(self, witness: Any) -> Any:
        """A fresh copy in plain form. Raises TypeError or `NotAWitness` if it does not fit."""
        raise NotImplementedError

    def unknown(self, circuit: Circuit) -> Any:
        """A witness made of unknowns, which can stand for every member of the family."""
        raise NotImplementedError

    def exact_unknowns(self) -> list[Callable[[Circuit], Any]]:
        """Ways to make unknown witnesses that, between them, stand for each member as it is.

        `unknown` may have only an equivalent of a member. That is enough for a solver, but a map
        can tell the two apart.
        """
        return [self.unknown]

    def members(self, limit: int) -> Iterator[Any] | None:
        """The whole family, or None if it has more members than the limit."""
        return None

    def nearby(self, witness: Any, rng: Random) -> Any:
        """A member that differs a little from the given one."""
        raise NotImplementedError

    def text(self, witness: Any) -> str:
        return plain.text(witness)

    def to_json(self, witness: Any) -> Any:
        return plain.encode(witness)

    def from_json(self, data: Any) -> Any:
        return self.clean(plain.decode(data))


def expect(witness: Any, kind: Any, description: str) -> None:
    if not isinstance(witness, kind):
        raise TypeError(f"expected {description}, got {witness!r:.80}")


def _expect_collection(witness: Any, description: str) -> None:
    expect(witness, () if isinstance(witness, str | dict) else Iterable, description)


def fits(options: int, places: int, limit: int) -> bool:
    """Whether ``options ** places <= limit``, without computing a huge power."""
    return options < 2 or (places < limit.bit_length() and options**places <= limit)


class _OverItems(Shape):
    def __init__(self, items: Iterable[Hashable]) -> None:
        if isinstance(items, Possible):
            items.refuse("the items of this witness shape", "only Subset takes unknown items")
        self.items: dict[Any, None] = dict.fromkeys(items)

    def _refuse_strangers(self, found: Iterable[Hashable]) -> None:
        for item in found:
            if item not in self.items:
                raise NotAWitness(f"{item!r} is not in the instance")


class Subset(_OverItems):
    """A set of some of the items. In a verifier, use ``has(chosen, item)`` and ``size(chosen)``."""

    def __init__(self, items: Iterable[Hashable]) -> None:
        self._available = items.presence if type(items) is Possible else None
        self.items = dict.fromkeys(items if self._available is None else self._available)

    def clean(self, witness: Any) -> Any:
        if type(witness) is Possible or self._available is not None:
            for item, present in entries(witness):
                there = item in self.items and (self._available or {}).get(item, True)
                require(not_(present) | there, f"{item!r} is not in the instance", NotAWitness)
            if type(witness) is Possible:
                return Possible(witness.circuit, witness.presence.items())
        if type(witness) is not set and type(witness) is not tuple:
            _expect_collection(witness, "a set")
        chosen = set(witness)
        if not self.items.keys() >= chosen:
            self._refuse_strangers(chosen)
        return chosen

    def unknown(self, circuit: Circuit) -> Possible:
        available = self._available or dict.fromkeys(self.items, True)
        return Possible(
            circuit, ((x, Bit.fresh(circuit) & there) for x, there in available.items())
        )

    def members(self, limit: int) -> Iterator[set[Any]] | None:
        if not fits(2, len(self.items), limit):
            return None
        sizes = range(len(self.items) + 1)
        return (set(chosen) for size in sizes for chosen in combinations(self.items, size))

    def nearby(self, witness: set[Any], rng: Random) -> set[Any]:
        return witness ^ set(rng.choices(list(self.items), k=rng.randint(1, 2)))

    def to_json(self, witness: set[Any]) -> Any:
        return plain.encode([item for item in self.items if item in witness])


class EdgeSubset(Subset):
    """A set of edges of a graph. Undirected edges may be given either way round."""

    def __init__(self, graph: Any) -> None:
        super().__init__(edges_of(graph))
        self._directed = graph.is_directed()

    def clean(self, witness: Any) -> Any:
        if type(witness) is not Possible:
            _expect_collection(witness, "a set of edges")
        return super().clean(image(witness, self._oriented))

    def _oriented(self, edge: Iterable[Hashable]) -> tuple[Hashable, ...]:
        ends = tuple(edge)
        return ends[::-1] if not self._directed and ends[::-1] in self.items else ends


class Integers(_OverItems):
    """A dict from each item to an integer from low to high. Either limit may be a dict by item."""

    def __init__(
        self, items: Iterable[Hashable], low: int | Mapping[Any, int], high: int | Mapping[Any, int]
    ) -> None:
        super().__init__(items)
        self._low, self._high = low, high

    def _range(self, item: Hashable) -> range:
        low, high = (x[item] if isinstance(x, Mapping) else x for x in (self._low, self._high))
        return range(low, high + 1)

    def clean(self, witness: Any) -> dict[Any, Any]:
        if type(witness) is not dict:
            expect(witness, Mapping, "a dict")
        if witness.keys() != self.items.keys():
            self._refuse_strangers(witness)
            missing = next(item for item in self.items if item not in witness)
            raise NotAWitness(f"{missing!r} has no value")
        return self._values(witness)

    def _values(self, witness: Mapping[Any, Any]) -> dict[Any, Any]:
        values = {}
        for item in self.items:
            value, allowed = witness[item], self._range(item)
            value = values[item] = _integer(value)
            message = f"the value of {item!r} is not from {allowed.start} to {allowed.stop - 1}"
            require((value >= allowed.start) & (value < allowed.stop), message, NotAWitness)
        return values

    def unknown(self, circuit: Circuit) -> dict[Any, Any]:
        values = {}
        for item in self.items:
            allowed = self._range(item)
            width = max(allowed.stop - 1 - allowed.start, 0).bit_length()
            digits = (Bit.fresh(circuit) * (1 << place) for place in range(width))
            values[item] = add_up((allowed.start, *digits))
            circuit.facts.append(values[item] < allowed.stop)
        return values

    def members(self, limit: int) -> Iterator[dict[Any, Any]] | None:
        ranges = [self._range(item) for item in self.items]
        sizes = [max(allowed.stop - allowed.start, 0) for allowed in ranges]
        if 0 in sizes:
            return iter(())
        if prod(sizes) > limit:
            return None
        return (self._values(dict(zip(self.items, row, strict=True))) for row in product(*ranges))

    def nearby(self, witness: dict[Any, Any], rng: Random) -> dict[Any, Any]:
        a, b = rng.choices(list(self.items), k=2)
        allowed = self._range(a)
        if rng.random() < 0.3 and allowed == self._range(b):
            swap = {witness[a]: witness[b], witness[b]: witness[a]}
            return {item: swap.get(value, value) for item, value in witness.items()}
        return witness | {a: rng.randrange(allowed.start, allowed.stop)}


class Labelling(Integers):
    """A dict from each item to a label 0..k-1, such as a colour."""

    def __init__(self, items: Iterable[Hashable], k: int) -> None:
        super().__init__(items, 0, k - 1)
        self._labels = range(k)

    def _range(self, item: Hashable) -> range:
        return self._labels

    def _values(self, witness: Mapping[Any, Any]) -> dict[Any, Any]:
        for label in witness.values():
            if type(label) is not int or label not in self._labels:
                return super()._values(witness)
        return dict(witness)

    def unknown(self, circuit: Circuit) -> dict[Any, Any]:
        if self._labels.stop == 2:
            sides = {item: Bit.fresh(circuit) for item in self.items}
            return {item: Choice(circuit, {0: not_(x), 1: x}) for item, x in sides.items()}
        return {item: Choice.fresh(circuit, self._labels) for item in self.items}


class Assignment(Labelling):
    """A dict from each variable to True or False."""

    def __init__(self, variables: Iterable[Hashable]) -> None:
        super().__init__(variables, 2)

    def _values(self, witness: Mapping[Any, Any]) -> dict[Any, Any]:
        if set(map(type, witness.values())) <= {bool, Bit}:
            return dict(witness)
        numbers = {x: y if isinstance(y, Unknown) else _as_digit(y) for x, y in witness.items()}
        return {item: value == 1 for item, value in super()._values(numbers).items()}

    def unknown(self, circuit: Circuit) -> dict[Any, Truth]:
        return {item: Bit.fresh(circuit) for item in self.items}

    def nearby(self, witness: dict[Any, Any], rng: Random) -> dict[Any, Any]:
        flipped = rng.choices(list(self.items), k=rng.randint(1, 2))
        return witness | {item: not witness[item] for item in flipped}


def _integer(value: Any) -> Any:
    return value if isinstance(value, Unknown) else index(value)


def _as_digit(value: Any) -> int:
    return int(value) if value in (0, 1) else index(value)


class Permutation(_OverItems):
    """A list of different items: all of them, or as many as ``length``."""

    def __init__(self, items: Iterable[Hashable], length: int | None = None) -> None:
        super().__init__(items)
        self.length = len(self.items) if length is None else index(length)

    def clean(self, witness: Any) -> list[Any]:
        _expect_collection(witness, "a sequence")
        if isinstance(witness, AbstractSet):
            raise TypeError("expected a sequence, got a set, which has no order")
        order = list(witness)
        if len(order) != self.length:
            raise NotAWitness(f"it lists {len(order)} items, not {self.length}")
        if any(isinstance(item, Unknown) for item in order):
            known = all_of(apply(self.items.__contains__, item) for item in order)
            require(known & self._distinct(order), "it repeats or invents an item", NotAWitness)
        else:
            self._refuse_strangers(order)
            require(len(set(order)) == len(order), "it lists an item twice", NotAWitness)
        return order

    def _distinct(self, order: Collection[Any]) -> Truth:
        least = int(self.length == len(self.items))
        counts = [count(entry == item for entry in order) for item in self.items]
        return all_of((times <= 1) & (times >= least) for times in counts)

    def unknown(self, circuit: Circuit) -> list[Choice]:
        order = [Choice.fresh(circuit, self.items) for _ in range(self.length)]
        circuit.facts.append((0 <= self.length <= len(self.items)) and self._distinct(order))
        return order

    def members(self, limit: int) -> Iterator[list[Any]] | None:
        if self.length < 0:
            return iter(())
        if self.length > 20 or perm(len(self.items), self.length) > limit:
            return None
        return map(list, permutations(self.items, self.length))

    def nearby(self, witness: list[Any], rng: Random) -> list[Any]:
        order = list(witness)
        start, stop = sorted(rng.choices(range(len(order)), k=2))
        match rng.randrange(4):
            case 0:
                order.reverse()
            case 1:
                order = order[stop:] + order[:stop]
            case 2:
                order[start : stop + 1] = reversed(order[start : stop + 1])
            case _:
                swap = {order[start]: (other := rng.choice(list(self.items))), other: order[start]}
                order = [swap.get(item, item) for item in order]
        return order


class Together(Shape):
    """A tuple with one witness of each shape."""

    def __init__(self, *parts: Shape) -> None:
        self.parts = parts
        self.finite = all(shape.finite for shape in parts)

    def _paired(self, witness: Any) -> Iterator[tuple[Shape, Any]]:
        expect(witness, tuple | list, f"a tuple of {len(self.parts)} parts")
        require(len(witness) == len(self.parts), f"it needs {len(self.parts)} parts", NotAWitness)
        return zip(self.parts, witness, strict=True)

    def clean(self, witness: Any) -> tuple[Any, ...]:
        return tuple(shape.clean(part) for shape, part in self._paired(witness))

    def unknown(self, circuit: Circuit) -> tuple[Any, ...]:
        return tuple(shape.unknown(circuit) for shape in self.parts)

    def exact_unknowns(self) -> list[Callable[[Circuit], Any]]:
        def make(makers: Iterable[Callable[[Circuit], Any]], circuit: Circuit) -> tuple[Any, ...]:
            return tuple(maker(circuit) for maker in makers)

        options = product(*(shape.exact_unknowns() for shape in self.parts))
        return [partial(make, makers) for makers in options]

    def members(self, limit: int) -> Iterator[tuple[Any, ...]] | None:
        families = []
        for shape in self.parts:
            if (family := shape.members(limit)) is None:
                return None
            families.append(list(family))
        return product(*families) if prod(map(len, families)) <= limit else None

    def nearby(self, witness: tuple[Any, ...], rng: Random) -> tuple[Any, ...]:
        place = rng.randrange(len(self.parts))
        shape, part = self.parts[place], witness[place]
        changed = part if shape.members(1) else shape.nearby(part, rng)
        return (*witness[:place], changed, *witness[place + 1 :])

    def text(self, witness: Any) -> str:
        return "; ".join(shape.text(part) for shape, part in self._paired(witness))

    def to_json(self, witness: Any) -> Any:
        return [shape.to_json(part) for shape, part in self._paired(witness)]

    def from_json(self, data: Any) -> Any:
        return tuple(shape.from_json(part) for shape, part in self._paired(data))
