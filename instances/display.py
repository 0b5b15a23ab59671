"""Display in notebooks."""

from collections.abc import Callable
from typing import Any

renderers: dict[str, Callable[[Any], str]] = {}
"""HTML for a "fragment" and a whole "page". Drawing is a higher layer, which registers here."""


class Displayable:
    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return renderers["fragment"](self) if renderers else None
