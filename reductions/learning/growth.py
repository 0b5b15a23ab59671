"""A class's growth function and its number of functions, from a list of them all."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from time import perf_counter
from typing import Any

from reductions.instances.errors import InputError
from reductions.instances.logic.words import ones
from reductions.instances.plain import counted
from reductions.learning.capacity.bounds import cover_bound, sauer_bound
from reductions.learning.capacity.classes import class_named
from reductions.learning.capacity.tables import growth
from reductions.report.result import Result
from reductions.solvers.budget import Budget, OutOfBudget


@dataclass(frozen=True)
class GrowthValue:
    m: int
    labellings: int
    """The most that any m points take."""
    points: list[str]
    """Points that take so many."""
    sauer: int | None
    """The bound of Theorem 4.1, once the dimension is known."""
    cover: int | None
    """Cover's bound, for threshold functions."""


@dataclass
class GrowthResult(Result):
    title: str
    size: int
    functions: int
    dimension: int | None
    """None if every size that was reached has a shattered set."""
    values: list[GrowthValue]
    """For m from 0."""
    finished: bool
    seconds: float

    def to_json(self) -> dict[str, Any]:
        data = asdict(self) | {"seconds": round(self.seconds, 4)}
        return {"class": data.pop("title"), **data}

    def __rich__(self) -> Any:
        from rich.console import Group

        from reductions.report.terminal import Verbatim, headline, table

        subject = f"{self.title} on {counted(self.size, 'variable')}"
        if self.dimension is not None:
            subject += f", of VC dimension {self.dimension}"
        parts: list[Any] = [headline(counted(self.functions, "function"), subject)]
        width = 5 if self.title == "threshold" else 4
        headings = "m", "labellings", "2^m", "Sauer's bound", "Cover's bound"
        rows = [(x.m, x.labellings, 1 << x.m, x.sauer, x.cover)[:width] for x in self.values[1:]]
        if rows:
            parts += ["", table(headings[:width], rows)]
        if not self.finished:
            parts.append(Verbatim("undecided for larger m: the time ran out"))
        return Group(*parts)


def count_functions(name: str, size: int, *, k: int | None = None) -> int:
    """How many different functions the class has on so many variables.

    >>> count_functions("threshold", 3)
    104
    """
    return len(class_named(name, size, k).functions())


def growth_function(
    name: str,
    size: int,
    *,
    k: int | None = None,
    up_to: int | None = None,
    timeout: float | None = None,
) -> GrowthResult:
    """The most labellings that the class gives to m points, for each m up to all the points."""
    if up_to is not None and up_to < 0:
        raise InputError(f"the number of points must not be negative, but is {up_to}")
    started, budget, functions = perf_counter(), Budget(timeout), class_named(name, size, k)
    domain, tables = functions.domain(), functions.functions(budget)
    last = len(domain) if up_to is None else min(up_to, len(domain))
    found: list[tuple[int, int]] = []
    with suppress(OutOfBudget):
        for value in growth(tables, len(domain), functions.symmetries(), budget):
            found.append(value)
            if len(found) > last:
                break
    shattered = max(m for m, (most, _) in enumerate(found) if most == 1 << m)
    dimension = shattered if shattered < len(found) - 1 or shattered == len(domain) else None
    values = [
        GrowthValue(
            m,
            most,
            [functions.point_text(domain[place]) for place in ones(chosen)],
            None if dimension is None else sauer_bound(dimension, m),
            cover_bound(size, m) if functions.title == "threshold" else None,
        )
        for m, (most, chosen) in enumerate(found)
    ]
    finished, seconds = len(found) > last, perf_counter() - started
    return GrowthResult(functions.title, size, len(tables), dimension, values, finished, seconds)
