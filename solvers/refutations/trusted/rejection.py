"""How evidence is turned down."""

from collections.abc import Iterable
from typing import Any

Steps = dict[str, Any]
"""The justifications behind a formula, as JSON data that nobody vouches for."""


class Rejected(Exception):
    """The evidence does not establish the claim."""


def insist(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def integer(value: Any) -> int:
    """Floats are refused, so that all arithmetic is exact."""
    if type(value) is not int:
        raise Rejected(f"{value!r:.40} is not an integer")
    return value


def positions(values: Iterable[Any], count: int) -> list[int]:
    """Python would let -1 stand for the last item, which would give that item two names."""
    listed = list(map(integer, values))
    insist(all(0 <= value < count for value in listed), f"a position is not below {count}")
    return listed
