"""Run several searches side by side, each in a process of its own."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any, TypeVar

from reductions.runtime.pool import Crash, Pool, cores
from reductions.runtime.progress import Progress, silent
from reductions.runtime.worker import tell
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.engines import load_libraries

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_SECONDS_TO_WIND_UP = 0.5


def side_by_side(
    search: Callable[[Item, int, Progress], Outcome],
    items: Sequence[Item],
    budget: Budget,
    jobs: int | None,
    progress: Progress | None,
    keep: Sequence[Any] = (),
) -> list[Outcome | Crash | None]:
    """``search`` takes an item, its share of the cores, and where to report its progress.

    An item that the time ran out before gives None.
    """
    progress, found = progress or silent, list[Any]()
    with suppress(OutOfBudget):
        if len(items) == 1:
            return [search(items[0], cores(jobs), progress)]
        load_libraries()
        share = max(cores(jobs) // len(items), 1) if items else 1

        def run(place: int) -> Outcome | None:
            with suppress(OutOfBudget):
                return search(items[place], share, tell)
            return None

        deadline = budget.deadline + _SECONDS_TO_WIND_UP
        pool = Pool(run, cores(jobs), deadline, keep, fresh=True, progress=progress)
        with pool, closing(pool.map(range(len(items)))) as outcomes:
            found.extend(outcomes)
    return found + [None] * (len(items) - len(found))
