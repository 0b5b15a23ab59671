"""Names for what an instance holds by position: variables, sets and coordinates."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from reductions.instances.errors import InvalidInstance
from reductions.instances.limits import MAX_ITEMS, within


class Names:
    """Different names, numbered in order. Sets and coordinates start at 0, and variables at 1.

    >>> x = Names(["z", ("y", 7)], start=1)
    >>> -x["y", 7], x.named({1: True, 2: False})
    (-2, {'z': True, ('y', 7): False})
    """

    def __init__(self, names: Iterable[Hashable], start: int = 0) -> None:
        self._numbers: dict[Any, int] = {}
        for number, name in enumerate(names, start):
            if self._numbers.setdefault(name, number) != number:
                raise InvalidInstance(f"the name {name!r} is given twice")
        within(len(self._numbers), MAX_ITEMS, "names")

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._numbers)

    def __contains__(self, name: object) -> bool:
        return name in self._numbers

    def __getitem__(self, name: Hashable) -> int:
        return self._numbers[name]

    def __repr__(self) -> str:
        return f"Names({list(self)})"

    def numbered(self, witness: Any) -> Any:
        """A set of names, or a dict by name, with numbers in their place."""
        if isinstance(witness, Mapping):
            return {self._numbers[name]: value for name, value in witness.items()}
        return {self._numbers[name] for name in witness}

    def named(self, witness: Any) -> Any:
        """A set of numbers, or a dict by number, with names in their place. Others are left out."""
        if isinstance(witness, Mapping):
            return {name: witness[number] for name, number in self._numbers.items()}
        return {name for name, number in self._numbers.items() if number in witness}

    def point(self, ones: Iterable[Hashable]) -> int:
        """The point with ones at these coordinates; or these variables, for a clause or a term."""
        point = 0
        for name in ones:
            point |= 1 << self._numbers[name]
        return point

    def all_but(self, zeros: Iterable[Hashable]) -> int:
        """The point with zeros at these coordinates, and ones at the rest."""
        return (1 << len(self._numbers)) - 1 ^ self.point(zeros)

    def ones(self, point: int) -> set[Any]:
        """The coordinates at which a point has a one; or the variables in a clause's mask."""
        return {name for name, number in self._numbers.items() if point >> number & 1}
