"""A set system read the other way round."""

from collections.abc import Iterable
from typing import Any


def holders(elements: Iterable[Any], sets: Iterable[Iterable[Any]]) -> dict[Any, list[int]]:
    """For each element, the positions of the sets that hold it.

    >>> holders("abc", ["ab", "b"])
    {'a': [0], 'b': [0, 1], 'c': []}
    """
    positions: dict[Any, list[int]] = {element: [] for element in elements}
    for place, members in enumerate(sets):
        for element in members:
            positions[element].append(place)
    return positions
