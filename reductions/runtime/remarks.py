"""Standard error, as a stream whose failure can change no verdict."""

from io import BufferedWriter, FileIO, TextIOWrapper
from typing import Any


class _Forgiving(FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def open_remarks() -> TextIOWrapper:
    """Drops what cannot be written, so that a full disk does not make a user's ``print`` raise."""
    raw = _Forgiving(2, "w", closefd=False)
    return TextIOWrapper(BufferedWriter(raw), errors="backslashreplace", line_buffering=True)
