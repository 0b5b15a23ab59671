"""Search a family for a harder instance, and measure it in a way that the search cannot fit."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import count
from math import log
from random import Random
from statistics import fmean
from typing import Any

from instances.generators.hard.catalog import Source
from instances.generators.hard.family import Request, Unsuitable
from reductions.generation.drawing import Drawn, draw
from solvers.budget import Budget, OutOfBudget
from solvers.effort import CADICAL, GLUCOSE, Effort, Median, measure

_WORK_PER_SECOND = 1_000_000
_SEARCH_SHARE = 0.65
_SEARCH_SHUFFLES, _REPORT_SHUFFLES = 3, 5
_LONGEST_RUN_SHARE = 0.05
_HOPELESS = log(3)
_DENSITY_SPREAD = 0.04
_WORK_PER_ROW, _WORK_PER_CANDIDATE = 10, 5_000
_NO_CAP = 2**31 - 1


@dataclass(frozen=True)
class Search:
    seconds: float
    candidates: int
    chosen: int
    """From 1. The first candidate is the instance that the seed gives without a search."""
    outlasted: bool
    """The chosen one outlasted every run of the search, so none could be shown to be harder."""
    hardness: Median
    """Of the chosen one, for a solver and shuffles that the search did not use."""
    first_hardness: Median

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"search_solver": CADICAL, "report_solver": GLUCOSE}

    def __str__(self) -> str:
        text = (
            f"candidate {self.chosen} of {self.candidates} was hardest for {CADICAL}. On "
            f"{self.hardness.runs} new shuffles, {GLUCOSE} needs a median of {self.hardness} "
            f"conflicts; on the first candidate, {self.first_hardness}."
        )
        return text + " It outlasted every run of the search; more effort would go further." * (
            self.outlasted
        )


def search(
    source: Source, request: Request, first: Drawn, seconds: float, rng: Random
) -> tuple[Drawn, Search]:
    """Seconds are turned into work, so that the result depends on the seed and not on the load."""
    work = seconds * _WORK_PER_SECOND
    budget = Budget()
    same = replace(request, size=first.draft.size, k=first.draft.k, answer=first.answer)
    best, best_runs, chosen, tried = first, list[Effort](), 1, 1

    def run(drawn: Drawn, solver: str, limit: float, shuffle: Random) -> Effort:
        with budget.limited(work=limit):
            instance = source.shuffle(drawn.draft, shuffle).instance
            return measure(instance, solver, shuffle, _NO_CAP, budget)

    def race(drawn: Drawn) -> list[Effort]:
        runs: list[Effort] = []
        while len(runs) < _SEARCH_SHUFFLES:
            budget.spend(_WORK_PER_ROW * len(drawn.draft.rows))
            runs.append(run(drawn, CADICAL, work * _LONGEST_RUN_SHARE, rng))
            if best_runs and _score(runs) < _score(best_runs) - _HOPELESS:
                break
        return runs

    with suppress(OutOfBudget), budget.limited(work=work * _SEARCH_SHARE):
        best_runs = race(first)
        for number in count(2):
            if _outlasted(best_runs):
                break
            budget.spend(_WORK_PER_CANDIDATE)
            with suppress(Unsuitable):
                rival = _rival(source, same, best, rng, budget)
                runs, tried = race(rival), number
                if _score(runs) > _score(best_runs):
                    best, best_runs, chosen = rival, runs, number

    contestants = [best] if best is first else [best, first]
    limit = (work - min(budget.spent, work * _SEARCH_SHARE)) / _REPORT_SHUFFLES / len(contestants)
    medians = [
        Median.of([run(drawn, GLUCOSE, limit, rng) for _ in range(_REPORT_SHUFFLES)])
        for drawn in contestants
    ]
    return best, Search(seconds, tried, chosen, _outlasted(best_runs), medians[0], medians[-1])


def _rival(source: Source, request: Request, best: Drawn, rng: Random, budget: Budget) -> Drawn:
    """A new draw. Unless the user fixed the density, it is near that of the best so far."""
    if request.density is None and best.family.has_density:
        density = best.density * rng.uniform(1 - _DENSITY_SPREAD, 1 + _DENSITY_SPREAD)
        with suppress(Unsuitable):
            return draw(source, replace(request, density=density), [best.family], rng, budget)
    return draw(source, request, [best.family], rng, budget)


def _score(runs: list[Effort]) -> float:
    """Run lengths have a heavy tail, so their logarithms are averaged."""
    return fmean(log(1 + run.conflicts) for run in runs)


def _outlasted(runs: list[Effort]) -> bool:
    return all(run.censored for run in runs)
