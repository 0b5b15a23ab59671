"""What every command's result can do."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from reductions.instances.display import Displayable
from reductions.instances.formats import atomic_output


class Result(Displayable):
    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def __rich__(self) -> Any:
        """What the command prints."""
        raise NotImplementedError

    def save_report(self, destination: str | Path) -> None:
        """Write one self-contained HTML page."""
        from reductions.report.web.page import page

        with atomic_output(destination) as file:
            file.write(page(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def __str__(self) -> str:
        from reductions.report.terminal import as_text

        return as_text(self)


class Judged(Result):
    """A result with a verdict. It is true only on a pass, so that ``assert`` can fail."""

    if TYPE_CHECKING:

        @property
        def verdict(self) -> str: ...

    def __bool__(self) -> bool:
        return self.verdict in ("holds", "accepted", "found")
