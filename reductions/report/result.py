"""What every command's result can do."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reductions.instances.display import Displayable
from reductions.instances.formats import atomic_output
from reductions.instances.formats.output_kinds import PAGE
from reductions.report.blocks import Block
from reductions.report.status import status_of


class Result(Displayable):
    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def blocks(self) -> Sequence[Block]:
        """What the command prints, and what its page shows."""
        raise NotImplementedError

    @property
    def exit_status(self) -> int:
        return 0

    def save_report(self, destination: str | Path) -> None:
        """Write one self-contained HTML page."""
        from reductions.report.web.page import page

        with atomic_output(destination, PAGE) as file:
            file.write(page(self.blocks()))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def __rich__(self) -> Any:
        from reductions.report.terminal import rendered

        return rendered(self.blocks())

    def __str__(self) -> str:
        from reductions.report.terminal import as_text

        return as_text(self)


class Judged(Result):
    """A result with a verdict. It is true only on a pass, so that ``assert`` can fail."""

    if TYPE_CHECKING:

        @property
        def verdict(self) -> str: ...

    @property
    def exit_status(self) -> int:
        return status_of(self.verdict)

    def __bool__(self) -> bool:
        return self.exit_status == 0
