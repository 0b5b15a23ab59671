"""The JSON files that go beside instances: answers, manifests and variable maps."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import Any

from reductions.instances.errors import InputError
from reductions.instances.formats import atomic_output


def record(format: str, members: dict[str, Any], version: int = 1) -> dict[str, Any]:
    release = metadata.version("reductions")
    return {"format": format, "version": version, "release": release, **members}


def beside(destination: str | Path, suffix: str) -> Path | None:
    """Where a file's record goes. Standard output, devices and pipes have no place beside them."""
    path = Path(destination)
    streamed = str(path) == "-" or str(path).startswith(("/dev/fd/", "/dev/std", "/proc/"))
    if streamed or (path.exists() and not path.is_file()):
        return None
    return path.with_name(path.name + suffix)


@contextmanager
def rewriting(path: str | Path | None) -> Iterator[dict[str, Any]]:
    """Write what the block puts in the dict. Meanwhile there is no record, and so no stale one."""
    if path is not None and Path(path).is_file():
        try:
            Path(path).unlink()
        except OSError as error:
            raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    members: dict[str, Any] = {}
    yield members
    if path is not None:
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in members.items())
        with atomic_output(path) as stream:
            stream.write("{\n" + ",\n".join(lines) + "\n}\n")


def file_digest(path: str | Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
