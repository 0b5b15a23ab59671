"""Examples from files."""

from pathlib import Path
from typing import Any

from reductions.instances.errors import InputError
from reductions.instances.formats import read_instance, read_sample
from reductions.instances.formats.labels import Classes
from reductions.instances.problems import ClauseAssignment
from reductions.learning.algorithms.examples import Examples
from reductions.learning.algorithms.names import OVER_CLAUSES


def read_examples(
    name: str, source: str | Path, classes: Classes, **options: Any
) -> tuple[Examples, tuple[str, ...]]:
    """Labelled examples of the kind that the class takes, and the reader's notes."""
    if name in OVER_CLAUSES:
        loaded = read_instance(ClauseAssignment, source, positive=classes, **options)
        return Examples.of(loaded.instance), loaded.notes
    sample, notes = read_sample(source, classes=classes, **options)
    return Examples.of(sample), notes


def refuse_overwriting(output: str | None, *inputs: str) -> None:
    for source in inputs:
        if output not in (None, "-") and Path(output or "").resolve() == Path(source).resolve():
            raise InputError(f"{output} is an input; choose another name for the output")
