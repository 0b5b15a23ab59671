"""What every command's result can do."""

from typing import Any


class Result:
    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def __rich__(self) -> Any:
        """What the command prints."""
        raise NotImplementedError

    def __str__(self) -> str:
        from reductions.reports.terminal import as_text

        return as_text(self)
