"""Apply a saved hypothesis to a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from instances.errors import InputError
from instances.formats import atomic_output, read_points
from instances.plain import counted
from instances.sample import Sample
from reductions.learning.files import read_examples
from reductions.learning.model import Model, load_model
from reductions.reports.result import Result
from solvers.learners.matrices import Bits, unpacked
from solvers.learners.names import OVER_CLAUSES


@dataclass
class Predictions(Result):
    model: Model
    values: Bits
    labels: Bits | None
    """The file's own, if it has a label column."""
    notes: tuple[str, ...] = ()

    @property
    def errors(self) -> int | None:
        return None if self.labels is None else int(np.count_nonzero(self.values != self.labels))

    @property
    def confusion(self) -> list[list[int]] | None:
        """For each label, 0 and then 1, how often 0 and 1 were predicted."""
        if self.labels is None:
            return None
        counts: list[list[int]] = (
            np.bincount(2 * self.labels + self.values, minlength=4).reshape(2, 2).tolist()
        )
        return counts

    def save(self, destination: str | Path) -> None:
        """A table with the one column "prediction", in the order of the rows."""
        with atomic_output(destination) as file:
            file.write("prediction\n" + "".join(np.where(self.values, "1\n", "0\n").tolist()))

    def to_json(self) -> dict[str, Any]:
        return {
            "class": self.model.title,
            "examples": len(self.values),
            "errors": self.errors,
            "confusion": self.confusion,
            "predictions": self.values.astype(int).tolist(),
        }

    def __rich__(self) -> Any:
        from rich.console import Group

        from reductions.reports.terminal import headline, table

        rows = counted(len(self.values), "row")
        if self.errors is None or self.confusion is None:
            return headline("predicted", f"1 for {self.values.sum():,} of {rows}")
        right = 1 - self.errors / max(len(self.values), 1)
        subject = f"{counted(self.errors, 'error')} on {rows} ({right:.1%} right)"
        counts = [(f"label {label}", *row) for label, row in enumerate(self.confusion)]
        return Group(
            headline("predicted", subject), table(("", "predicted 0", "predicted 1"), counts)
        )


def predict(
    model: Model | str | Path,
    source: str | Path,
    *,
    label: str | None = None,
    format: str | None = None,
) -> Predictions:
    """Columns are matched by name where both sides have names. Labels are optional."""
    model = model if isinstance(model, Model) else load_model(model)
    if model.name in OVER_CLAUSES:
        examples, notes = read_examples(model.name, source, label=label, format=format)
        try:
            return Predictions(model, model.predict(examples.rows), examples.labels, notes)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    names = Sample(model.variables, (), model.names).column_names
    points, labels, notes = read_points(source, names, label=label, format=format)
    values = model.predict(unpacked(points, model.variables))
    return Predictions(model, values, None if labels is None else np.array(labels, bool), notes)
