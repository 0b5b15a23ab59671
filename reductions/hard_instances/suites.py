"""Many instances in one folder, with a manifest."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from reductions.catalog.finding import ProblemLike, find_problem, find_reduction
from reductions.exchange import sidecars
from reductions.hard_instances.answer_file import (
    SIDECAR_SUFFIX,
    SUITE_FORMAT,
    Generated,
    proof_status,
    written_format,
)
from reductions.hard_instances.hard_instance import generate
from reductions.instances.errors import InputError
from reductions.instances.formats.names import format_of_suffix
from reductions.instances.problem import layout
from reductions.report.blocks import (
    Block,
    Figure,
    Heading,
    Headline,
    OnPage,
    Table,
    Verbatim,
    texts,
)
from reductions.report.result import Result
from reductions.runtime.pool import results
from reductions.runtime.progress import Progress, silent
from reductions.solvers.export import encoding

_MOST_INSTANCES, _MOST_SHOWN = 1_000_000, 200
_LISTED = (
    "file", "sha256", "problem", "k", "answer", "family", "parameters", "seed", "search",
    "origin", "unproved",
)  # fmt: skip
_SUFFIXES = {"dimacs": "col", "pace": "gr", "graph6": "g6", "table": "tsv", "old-wcnf": "wcnf"}


@dataclass(frozen=True)
class Suite(Result):
    manifest: Path
    record: dict[str, Any]
    first: Generated
    unproved: list[str] | None = None
    """As for `Generated`, of the noes. They all rest on the same reductions."""

    @property
    def files(self) -> list[Path]:
        return [self.manifest.with_name(entry["file"]) for entry in self.record["instances"]]

    def to_json(self) -> dict[str, Any]:
        return self.record | {"manifest": str(self.manifest)}

    def blocks(self) -> list[Block]:
        entries = self.record["instances"]
        yes = sum(entry["answer"] == "yes" for entry in entries)
        columns = ("file", "answer", "k", "family", "seed")
        rows = [[entry[key] for key in columns] for entry in entries[:_MOST_SHOWN]]
        return [
            OnPage([Headline(f"A suite of {self.first.instance.problem_name}")]),
            Verbatim(f"Wrote {yes:,} yes and {len(entries) - yes:,} no, listed in {self.manifest}"),
            *texts(*self._remarks()),
            Figure(self.first.instance, self.first.witness, entries[0]["file"], self.first.answer),
            OnPage([Heading(f"The first {len(rows):,} of {len(entries):,}"), Table(columns, rows)]),
        ]

    def _remarks(self) -> Iterator[str]:
        entries, asked = self.record["instances"], self.record["request"].get("size")
        if self.first.origin:
            yield f"The first is from: {self.first.origin}"
            sizes = [entry["origin"]["size"] for entry in entries]
            if asked and min(sizes) < asked:
                span = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
                yield f"Size: {span}, the largest that this chain gives within {asked:,}"
        if self.unproved is not None:
            yield f"Proof of each no: {proof_status(self.unproved)}"


def generate_suite(
    problem: ProblemLike,
    size: int | None = None,
    *,
    count: int,
    destination: str | Path,
    format: str | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    progress: Progress = silent,
    **options: Any,
) -> Suite:
    """Write so many instances, each with its answer and its own seed. Options are `generate`'s.

    The destination is a folder, or a name such as ``suite/hard.cnf``, which is numbered.
    """
    if not 1 <= count <= _MOST_INSTANCES:
        raise InputError(f"the count must be from 1 to {_MOST_INSTANCES:,}, not {count}")
    if str(destination) == "-":
        raise InputError("a suite needs a folder; give it with -o")
    through, path = options.get("through"), Path(destination)
    written = find_problem(problem) if through is None else find_reduction(through).target
    if not path.is_dir() and (format_of_suffix(path) or encoding.format_of(path)):
        format = written_format(written, path, format)
        folder, (stem, _, suffix) = path.parent, path.name.partition(".")
        manifest = folder / f"{stem}-manifest.json"
    else:
        format = written_format(written, "", format)
        folder, stem, suffix = path, written.problem_name, _SUFFIXES.get(format, format)
        suffix = "h" * (suffix == "gr" and "sets" in layout(written).kinds) + suffix
        manifest = folder / "manifest.json"
    seeds = Random(f"suite {seed}").sample(range(2**48), count)
    made = results(lambda own: generate(problem, size, seed=own, **options), seeds, jobs)
    entries, unproved = [], None
    with sidecars.rewriting(manifest) as members:
        for number, generated in enumerate(made, start=1):
            if number == 1:
                first = generated
                _make_folder(folder)
            file = folder / f"{stem}-{number:0{max(3, len(str(count)))}}.{suffix}"
            answer = generated.write(file, format=format)
            entries.append({key: answer[key] for key in _LISTED if key in answer})
            entries[-1]["sidecar"] = file.name + SIDECAR_SUFFIX
            if generated.unproved is not None:
                unproved = generated.unproved
            progress("generating", number, count)
        shared = {key: answer[key] for key in ("request", "reduction", "file_format")}
        listed = {"seed": seed, **shared, "instances": entries}
        members |= sidecars.record(SUITE_FORMAT, listed, first.version)
    return Suite(manifest, members, first, unproved)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make the folder: {error.strerror}") from None
