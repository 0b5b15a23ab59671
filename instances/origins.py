"""Whose code a file holds: ours, a library's or a user's."""

import sysconfig
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
OURS = (f"{PACKAGE}/",)
LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<frozen",
    "<class 'networkx",
)


def is_library(file: str) -> bool:
    """Whether a file is Python's, ours, or an installed package's."""
    installed = "/site-packages/" in file or "/dist-packages/" in file
    return installed or file.startswith(OURS + LIBRARIES)


def is_built_in(kind: type) -> bool:
    """Whether a problem or a reduction is the catalogue's, or stands for a library's model."""
    return kind.__module__.startswith(
        (
            "reductions.instances.problems.",
            "reductions.instances.models.",
            "reductions.catalog.entries.",
        )
    )
