"""Time a proper and an improper learner on the same samples, as the samples grow."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count, islice
from math import inf
from pathlib import Path
from statistics import median_high
from time import process_time
from typing import Any

from reductions.catalog.finding import find_reduction
from reductions.generation import generate
from reductions.instances.errors import InputError
from reductions.learning.algorithms.exact import exact_learner
from reductions.learning.algorithms.examples import Examples
from reductions.learning.algorithms.methods import IMPROPER, POLYNOMIAL, fit_class
from reductions.learning.algorithms.names import class_title, parse_class
from reductions.learning.separation_plot import INCHES, draw
from reductions.report.plots import rendered, save_plot
from reductions.report.result import Result
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.decide import Solver
from reductions.solvers.engines import load_libraries

REDUCTIONS = {
    "2-term-dnf": "set-splitting-to-2-term-dnf",
    "3-clause-cnf": "coloring-to-k-clause-cnf",
    "clause-assignment": "3sat-to-clause-assignment",
}
_MOST_SIZES = 14
_SIZES_AFTER_GIVING_UP = 2


@dataclass(frozen=True)
class Timing:
    """Medians, over the samples of one size."""

    size: int
    examples: int
    proper_seconds: float | None
    """None if it is over the limit."""
    improper_seconds: float
    improper_errors: int
    """The most on any of the samples."""


@dataclass
class SeparationResult(Result):
    title: str
    improper_title: str
    reduction: str
    limit: float
    repeats: int
    seed: int
    timings: list[Timing]
    finished: bool

    def write_plot(self, destination: str | Path) -> None:
        """As SVG, PNG or PDF, by the name's ending."""
        save_plot(partial(draw, self), INCHES, destination)

    def to_svg(self) -> str:
        return rendered(partial(draw, self), INCHES, "svg").decode()

    def to_json(self) -> dict[str, Any]:
        data = asdict(self)
        return {"class": data.pop("title"), "improper_class": data.pop("improper_title"), **data}

    def __rich__(self) -> Any:
        from rich.console import Group

        from reductions.report.terminal import Verbatim, table

        rows = [
            (
                x.size,
                x.examples,
                f"over {self.limit:g}" if x.proper_seconds is None else f"{x.proper_seconds:.3f}",
                f"{x.improper_seconds:.3f}",
                x.improper_errors,
            )
            for x in self.timings
        ]
        learners = f"proper: {self.title}", f"improper: {self.improper_title}"
        about = (
            f"CPU seconds to fit a sample, median of {self.repeats}.\n"
            f"The samples are hard yes-instances, through {self.reduction}."
        )
        grid = table(("variables", "examples", *learners, "improper errors"), rows)
        ending = [] if self.finished else [Verbatim("undecided for larger sizes: the time ran out")]
        return Group(Verbatim(about), "", grid, *ending)


def separation(
    name: str = "2-term-dnf",
    sizes: Iterable[int] | None = None,
    *,
    limit: float = 2,
    repeats: int = 3,
    seed: int = 0,
    timeout: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> SeparationResult:
    """Every sample is realizable, and both learners must fit all of it.

    The proper learner gets ``limit`` seconds a sample. Without ``sizes``, they grow until it has
    run out of time at two in a row.
    """
    general, k = parse_class(name)
    if (title := class_title(general, k)) not in REDUCTIONS:
        raise InputError(f"the separation is shown for {', '.join(REDUCTIONS)}, not for {name}")
    if not 0 < limit < inf or repeats < 1:
        raise InputError("the limit must be a positive number of seconds, and repeats at least 1")
    budget, reduction = Budget(timeout), find_reduction(REDUCTIONS[title])
    load_libraries()  # An import is no part of either learner's time.

    def timing(size: int) -> Timing:
        proper: list[float] = []
        improper, errors = [], 0
        for repeat in range(repeats):
            made = generate(reduction.source, size, answer="yes", seed=seed * repeats + repeat)
            target = reduction.construct(made.instance)
            started = process_time()
            examples = Examples.of(getattr(target, "sample", target))
            fit = fit_class(general, k or 1, POLYNOMIAL, examples, Solver(budget=budget))
            improper.append(process_time() - started)
            errors = max(errors, fit.errors)
            # Once half of the runs are over the limit, so is their median.
            hopeless = 2 * proper.count(inf) >= repeats
            proper.append(inf if hopeless else _proper_seconds(target, limit, budget))
        middle = median_high(proper)
        seconds = None if middle == inf else round(middle, 5)
        return Timing(size, len(examples), seconds, round(median_high(improper), 5), errors)

    timings: list[Timing] = []
    finished = False
    with suppress(OutOfBudget):
        for size in _growing_sizes() if sizes is None else sorted(set(sizes)):
            if progress:
                progress(f"{size} variables")
            timings.append(timing(size))
            latest = [x.proper_seconds for x in timings[-_SIZES_AFTER_GIVING_UP:]]
            if sizes is None and latest == [None] * _SIZES_AFTER_GIVING_UP:
                break
        finished = True
    improper_title = class_title(IMPROPER[general], k)
    return SeparationResult(
        title, improper_title, reduction.name, limit, repeats, seed, timings, finished
    )


def _growing_sizes() -> Iterator[int]:
    return islice((10 * round(3 * 1.3**step) for step in count()), _MOST_SIZES)


def _proper_seconds(target: Any, limit: float, budget: Budget) -> float:
    """The limit is on CPU time, as the figures are, so a busy machine does not cut a run short."""
    clock = _CpuBudget(limit, budget)
    try:
        exact_learner(target, Solver(budget=clock))
    except OutOfBudget:
        budget.spend(0)
        return inf
    return process_time() - clock.started


class _CpuBudget(Budget):
    def __init__(self, seconds: float, whole: Budget) -> None:
        super().__init__(whole.timeout)
        self.started, self._seconds = process_time(), seconds

    def spend(self, work: float) -> None:
        super().spend(work)
        if process_time() - self.started > self._seconds:
            raise OutOfBudget
