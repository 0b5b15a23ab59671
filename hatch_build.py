"""Package instances/ and solvers/ from a checkout that has no symbolic links.

A build follows the links reductions/instances and reductions/solvers. In an unpacked ZIP, or a
clone with core.symlinks=false, each link is a small text file, so its folder is added here.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AddUnlinkedFolders(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # It copies nothing, and reductions/__init__.py finds them.
            return
        for name in ("instances", "solvers"):
            if Path(self.root, "reductions", name).is_file():
                build_data["force_include"][name] = f"reductions/{name}"
