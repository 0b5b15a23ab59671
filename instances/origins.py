"""Whose code a file holds: ours, a library's or a user's."""

import sys
import sysconfig
from pathlib import Path

_PACKAGE = Path(sys.modules["reductions"].__path__[0])
_LINKED = ("instances", "solvers")
"""In a checkout without symbolic links, these are beside the package's folder, not inside it."""


def folder_of(package: str) -> str:
    """How the file names of one of our packages start. Name it as in "catalog/entries"."""
    parent = Path(__file__).parents[1] if package.partition("/")[0] in _LINKED else _PACKAGE
    return f"{parent / package}/"


OURS = (f"{_PACKAGE}/", *map(folder_of, _LINKED))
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
