"""Display in notebooks."""

from collections.abc import Callable

html_of: Callable[[object], str] = repr
"""Drawing is a higher layer, so the package sets this as it is imported."""


class Displayable:
    __slots__ = ()

    def _repr_html_(self) -> str:
        return html_of(self)
