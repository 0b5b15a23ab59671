"""An instance on which a reduction fails, and how."""

import json
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent, shorten
from typing import Any, Literal, NamedTuple
from zlib import crc32

from reductions.catalog.finding import address_of
from reductions.catalog.reduction import Reduction
from reductions.instances.display import Displayable
from reductions.instances.documents import to_document
from reductions.instances.errors import InputError
from reductions.instances.formats import atomic_output
from reductions.instances.problem import Problem, size_of, summary_of, text_of, values_of
from reductions.solvers.solution import SolverFault

Kind = Literal["unsound", "incomplete", "forward", "backward", "error"]
_LONGEST_LINE = 1500


class Packed(NamedTuple):
    """An instance without its class, which another process has under a different identity."""

    problem_name: str
    values: tuple[Any, ...]

    @classmethod
    def of(cls, instance: Problem) -> "Packed":
        return cls(instance.problem_name, tuple(values_of(instance).values()))

    def unpack(self, problem: type[Problem]) -> Problem:
        return family_member(problem, self.problem_name)(*self.values)


@dataclass
class Counterexample(Displayable):
    kind: Kind
    message: str
    instance: Problem
    target: Problem | None = None
    witness: Any = None
    """A witness for the source instance, for the kinds incomplete and forward."""
    target_witness: Any = None
    """A witness for the target instance, for the kinds unsound and backward."""
    mapped: str | None = None
    """What the faulty map returned."""
    traceback: str | None = None
    evidence: str | None = None
    """What backs the no, for the kinds unsound and incomplete."""
    signature: str = ""
    """For the kind error, where it arose and its type. Shrinking keeps this the same."""
    file: str | None = None
    replay: str | None = None
    """Once it is saved, the command that shows the failure again."""

    @property
    def size(self) -> int:
        return size_of(self.instance)

    def __str__(self) -> str:
        sections = [f"{self.kind.capitalize()}: {self.message}"]
        sides = (
            ("Source", self.instance, self.witness),
            ("Target", self.target, self.target_witness),
        )
        for side, instance, witness in sides:
            if instance is not None:
                lines = text_of(instance).splitlines()
                if witness is not None:
                    lines.append(f"witness: {instance.witness_shape.text(witness)}")
                body = "\n".join(shorten(line, _LONGEST_LINE, placeholder=" …") for line in lines)
                heading = f"{side}, {instance.problem_name} ({summary_of(instance)})"
                sections.append(f"{heading}\n{indent(body, '  ')}")
        if self.mapped is not None:
            sections.append(f"The map returned: {shorten(self.mapped, _LONGEST_LINE)}")
        if self.evidence:
            sections.append(f"Evidence for the no: {self.evidence}")
        replay = self.replay and f"Replay: {self.replay}"
        return "\n".join([*sections, *filter(None, [self.traceback, replay])])

    def save(self, reduction: Reduction, folder: str | Path = ".") -> None:
        """Write it to a file in the folder, and note the command that replays it."""
        stem = Path(address_of(reduction)).name.replace(".py:", "-")
        try:
            path = _save_document(self.replay_document(), f"counterexample-{stem}", folder)
        except InputError as error:
            self.replay = f"it could not be saved ({error})"  # The finding itself still stands.
            return
        self.file = str(path)
        self.replay = shlex.join(
            ["reductions", "verify", address_of(reduction), "--from", self.file]
        )

    def to_svg(self) -> str:
        """Both instances, drawn with the witness."""
        from reductions.report.web.figures import counterexample_svg

        return counterexample_svg(self)

    def save_svg(self, destination: str | Path) -> None:
        with atomic_output(destination) as file:
            file.write(self.to_svg())

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "size": self.size,
            "message": self.message,
            "instance": to_document(self.instance, self.witness),
            "target": self.target and to_document(self.target, self.target_witness),
            "mapped": self.mapped,
            "traceback": self.traceback,
            "evidence": self.evidence,
            "file": self.file,
            "replay": self.replay,
        }

    def packed(self) -> dict[str, Any]:
        """The form in which it goes from a worker to the parent."""
        target = self.target and Packed.of(self.target)
        return vars(self) | {"instance": Packed.of(self.instance), "target": target}

    @classmethod
    def unpack(cls, reduction: Reduction, packed: dict[str, Any]) -> "Counterexample":
        target = packed["target"] and packed["target"].unpack(reduction.target)
        return cls(
            **packed | {"instance": packed["instance"].unpack(reduction.source), "target": target}
        )

    def replay_document(self) -> dict[str, Any]:
        """The source instance's document, which also holds the account of the failure."""
        account = self.to_json()
        document: dict[str, Any] = account.pop("instance")
        del account["file"], account["replay"]
        return document | {"counterexample": account}


def fault_account(fault: SolverFault, folder: str | Path | None) -> str:
    """Save the instance on which the solvers went wrong, if there is a folder, and say so."""
    account = f"solver fault, so there is no verdict: {fault}."
    if folder is None:
        return account
    try:
        path = _save_document(to_document(fault.instance), "solver-fault", folder)
    except InputError as error:
        return f"{account} The instance could not be saved: {error}"
    return f"{account} The instance is in {path}"


def _save_document(document: dict[str, Any], stem: str, folder: str | Path) -> Path:
    """The name holds a checksum, so that a different finding is never overwritten."""
    text = json.dumps(document, indent=1) + "\n"
    safe_stem = re.sub(r"[^\w.-]+", "-", stem)[:80]
    path = Path(folder) / f"{safe_stem}-{crc32(text.encode()):08x}.json"
    with suppress(OSError):  # Writing gives the clearer error.
        path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_output(path) as file:
        file.write(text)
    return path


def family_member(problem: type[Problem], name: str) -> type[Problem]:
    """A construction may return an instance of a subclass of its target."""
    family = [problem]
    for member in family:
        family += member.__subclasses__()
    return next((member for member in family if member.problem_name == name), problem)
