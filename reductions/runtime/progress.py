"""How long work says where it has got to."""

from collections.abc import Callable

Progress = Callable[[str, float, float | None], None]
"""Takes a description, how much is done, and how much there is if that is known."""


def silent(text: str, done: float, total: float | None) -> None:
    pass
