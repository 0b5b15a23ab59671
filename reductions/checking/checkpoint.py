"""A search's progress, saved so that it can go on after being killed."""

import json
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import Any

from platformdirs import user_state_path

from instances.errors import InputError
from instances.formats import atomic_output, read_json
from reductions.checking.plan import Request, Stage
from reductions.checking.tally import Tally
from reductions.reduction import Reduction

FORMAT, VERSION = "reductions-checkpoint", 1
_SECONDS_BETWEEN_SAVES = 0.25


class Checkpoint:
    """One file for each combination of a reduction's code and a search's options."""

    def __init__(self, reduction: Reduction, request: Request, engine: str, resume: bool) -> None:
        steps = getattr(reduction, "steps", [reduction])
        files = [
            getattr(sys.modules.get(type(step).__module__), "__file__", None) for step in steps
        ]
        identity = sha256(repr((reduction.name, request, engine)).encode())
        for file in filter(None, files):
            identity.update(Path(file).read_bytes())
        self.path = user_state_path("reductions") / f"search-{identity.hexdigest()[:20]}.json"
        self._saved: list[dict[str, Any]] = []
        self._saved_at = monotonic()
        if resume and self.path.exists():
            stored = read_json(self.path)
            if (stored.get("format"), stored.get("version")) != (FORMAT, VERSION):
                raise InputError(f"{self.path} is not a checkpoint of this release; delete it")
            self._saved = stored["stages"]

    def restore(self, number: int, stage: Stage) -> bool:
        """Put back a stage's progress, and say whether the stage had ended."""
        if number >= len(self._saved):
            return False
        saved = self._saved[number]
        stage.tally, stage.parts_done = Tally(**saved["tally"]), saved["parts_done"]
        stage.complete, stage.checksum = saved["complete"], saved["checksum"]
        return number < len(self._saved) - 1

    def save(self, stages: list[Stage], now: bool = False) -> None:
        if not now and monotonic() - self._saved_at < _SECONDS_BETWEEN_SAVES:
            return
        if len(stages) < len(self._saved):
            return
        progress = [
            {name: getattr(stage, name) for name in ("parts_done", "complete", "checksum")}
            | {"tally": stage.tally.to_json()}
            for stage in stages
        ]
        # A search is worth finishing even where its progress cannot be saved.
        with suppress(OSError, InputError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_output(self.path) as file:
                json.dump({"format": FORMAT, "version": VERSION, "stages": progress}, file)
        self._saved_at = monotonic()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
