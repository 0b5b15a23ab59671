"""The JSON files that go beside instances: answers, manifests and variable maps."""

import json
from importlib import metadata
from pathlib import Path
from typing import Any

from reductions.instances.formats.output import Batch
from reductions.instances.formats.overwriting import is_stream


def record(format: str, members: dict[str, Any], version: int = 1) -> dict[str, Any]:
    release = metadata.version("reductions")
    return {"format": format, "version": version, "release": release, **members}


def beside(destination: str | Path, suffix: str) -> Path | None:
    """Where a file's record goes. Standard output, devices and pipes have no place beside them."""
    return None if is_stream(destination) else Path(f"{Path(destination)}{suffix}")


def draft_record(batch: Batch, path: str | Path, members: dict[str, Any]) -> None:
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in members.items())
    with batch.writing(path) as stream:
        stream.write("{\n" + ",\n".join(lines) + "\n}\n")
