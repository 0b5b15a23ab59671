"""One function over many tasks, with the results in order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

from reductions.hard_instances.errors import BrokenReduction, Undecided
from reductions.runtime.pool import Workers, cores
from reductions.solvers.solution import SolverFault

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Progress = Callable[[str, float, float], None]
"""Takes a description, how much is done and how much there is."""


@dataclass
class _Job:
    function: Callable[[Any], Any]
    patience: float = 10**7
    """A SAT solver runs no Python code for as long as its conflicts last."""

    def run(self, task: Any, announce: Any) -> Any:
        try:
            return self.function(task)
        except (BrokenReduction, SolverFault, Undecided) as error:
            return error  # Raised here, it would reach the parent as an internal error.

    def tick(self) -> None:
        pass


def results(
    function: Callable[[Task], Outcome], tasks: Sequence[Task], jobs: int | None
) -> Iterator[Outcome]:
    if min(cores(jobs), len(tasks)) == 1:
        yield from map(function, tasks)
        return
    with closing(Workers(_Job(function), cores(jobs))) as pool, closing(pool.map(tasks)) as found:
        for outcome in found:
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome
