"""Linear programming in floats, with GLOP. Its answers are guesses until checked exactly."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from reductions.solvers.budget import Budget
from reductions.solvers.engines.background import imported, in_background
from reductions.solvers.run import Run

LIBRARY = "ortools.linear_solver.pywraplp"
_QUICK_UP_TO = 3_000
"""Nonzeros of a program that is solved before anyone could want to interrupt it."""


class Guess(NamedTuple):
    """Either weights, the last of which is the constant term, or examples that seem to conflict."""

    weights: list[float] | None = None
    conflict: Sequence[int] = ()


class SeparationProgram:
    """Look for multipliers that make the positives' and the negatives' convex hulls meet.

    If there are some, a basic solution uses a minimal set of examples. If not, the dual values are
    separating weights with a margin of 1.
    """

    def __init__(
        self, dimension: int, rows: Sequence[Sequence[int]], labels: Sequence[bool], run: Run
    ) -> None:
        self._run = run
        self._lp = lp = imported(LIBRARY).Solver.CreateSolver("GLOP")
        self._nonzeros = len(rows) + sum(map(len, rows))
        if self._nonzeros <= _QUICK_UP_TO:
            lp.SetSolverSpecificParametersAsString("use_preprocessing:false use_scaling:false")
        self._balances = [lp.Constraint(0, 0) for _ in range(dimension + 1)]
        self._multipliers = [lp.NumVar(0, lp.infinity(), "") for _ in rows]
        whole, objective = lp.Constraint(0, 1), lp.Objective()
        objective.SetMaximization()
        for multiplier, ones, label in zip(self._multipliers, rows, labels, strict=True):
            run.budget.spend(5 + 2 * len(ones))
            whole.SetCoefficient(multiplier, 1)
            objective.SetCoefficient(multiplier, 1)
            for place in (*ones, dimension):
                self._balances[place].SetCoefficient(multiplier, 1 if label else -1)
        self._dropped: frozenset[int] = frozenset()

    def guess(self, dropped: Collection[int]) -> Guess:
        lp, budget = self._lp, self._run.budget
        for example in self._dropped.symmetric_difference(dropped):
            self._multipliers[example].SetUb(0 if example in dropped else lp.infinity())
        self._dropped = frozenset(dropped)
        status = _solve(lp, self._nonzeros, budget)
        budget.spend(100 + self._nonzeros)
        if status != lp.OPTIMAL:
            return Guess()
        if lp.Objective().Value() < 0.5:
            return Guess(weights=[balance.dual_value() for balance in self._balances])
        values = enumerate(multiplier.solution_value() for multiplier in self._multipliers)
        return Guess(conflict=[example for example, value in values if value > 1e-11])


def best_packing(
    groups: Sequence[Collection[Hashable]],
    gains: Sequence[int],
    room: Mapping[Any, int],
    budget: Budget,
    iterations: int = -1,
) -> list[float]:
    """How much of each group gains the most, if a group takes as much room from each member."""
    lp = imported(LIBRARY).Solver.CreateSolver("GLOP")
    lp.SetSolverSpecificParametersAsString(f"max_number_of_iterations: {iterations}")
    members = dict.fromkeys(member for group in groups for member in group)
    rows = {member: lp.Constraint(0, float(room[member])) for member in members}
    amounts = [lp.NumVar(0, lp.infinity(), "") for _ in groups]
    for amount, group, gain in zip(amounts, groups, gains, strict=True):
        budget.spend(7 * len(group))
        lp.Objective().SetCoefficient(amount, -gain)
        for member in group:
            rows[member].SetCoefficient(amount, 1)
    solved = _solve(lp, sum(map(len, groups)), budget) in (lp.OPTIMAL, lp.FEASIBLE)
    budget.spend(400)
    return [amount.solution_value() if solved else 0 for amount in amounts]


def contradicting_shares(
    variables: int, rows: Iterable[tuple[Mapping[int, float], float]], budget: Budget
) -> list[float]:
    """How much of each row "terms <= bound" adds up to one that no values from 0 to 1 meet.

    These are the dual values when the worst excess is least. Empty if none were found.
    """
    lp = imported(LIBRARY).Solver.CreateSolver("GLOP")
    # Few rows matter. The dual simplex visits only those, unless GLOP transposes the program.
    lp.SetSolverSpecificParametersAsString(
        "use_dual_simplex:true solve_dual_problem:NEVER_DO max_deterministic_time:10"
    )
    values = {variable: lp.NumVar(0, 1, "") for variable in range(1, variables + 1)}
    excess, nonzeros = lp.NumVar(0, lp.infinity(), ""), 0
    lp.Objective().SetCoefficient(excess, 1)
    for terms, bound in rows:
        budget.spend(7 * (1 + len(terms)))
        nonzeros += 1 + len(terms)
        row = lp.Constraint(-lp.infinity(), bound)
        row.SetCoefficient(excess, -1)
        for variable, coefficient in terms.items():
            row.SetCoefficient(values[variable], coefficient)
    if _solve(lp, nonzeros, budget) != lp.OPTIMAL or excess.solution_value() <= 0:
        return []
    return [-row.dual_value() for row in lp.constraints()]


def _solve(lp: Any, nonzeros: int, budget: Budget) -> Any:
    lp.SetTimeLimit(1 + int(1000 * min(budget.seconds_left, 1e6)))
    if nonzeros <= _QUICK_UP_TO:
        return lp.Solve()
    with in_background(lp.Solve, lp.InterruptSolve) as status:
        return status.result()
