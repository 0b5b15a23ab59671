"""Try for a proof for every size, and say what stopped it. Z3 is loaded only here."""

from collections.abc import Callable
from typing import TypeVar

from reductions.catalog.claim import Claim, steps_of
from reductions.catalog.reduction import Reduction
from reductions.instances.memory import collector_paused
from reductions.instances.problem import Problem
from reductions.runtime.guard import Overrun, guarded
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.theorems.theorem import Obstacle, Theorem

T = TypeVar("T")

A_MOMENT, A_WHILE = 5_000_000, 15_000_000
"""Work, which is the same on every machine."""
OUT_OF_WORK = "No proof was found in the work allowed"
_CALL_LIMIT = 120


def attempted(work: float, budget: Budget, run: Callable[[], T]) -> T | str:
    """The result, or why there is none."""

    def limited() -> T | str:
        try:
            with budget.limited(work=work), collector_paused():
                return run()
        except Obstacle as obstacle:
            return str(obstacle)

    try:
        return guarded(limited, budget, call_limit=_CALL_LIMIT)
    except (OutOfBudget, Overrun):
        return OUT_OF_WORK if budget.seconds_left else "The time ran out"


def theorem_for(reduction: Reduction, budget: Budget, work: float, seed: int = 0) -> Theorem | str:
    from reductions.theorems.establishing import establish

    return attempted(work, budget, lambda: establish(reduction, budget, seed))


def step_theorem_for(
    claim: Claim, over: type[Problem], name: str, budget: Budget, seed: int
) -> Theorem | str:
    from reductions.theorems.steps import establish_step

    step = steps_of(type(claim))[name]
    return attempted(A_MOMENT, budget, lambda: establish_step(claim, over, step, budget, seed))
