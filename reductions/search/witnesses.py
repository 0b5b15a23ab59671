"""Many different witnesses of one instance, untidy ones included."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from reductions.instances import plain
from reductions.instances.errors import NotAWitness
from reductions.instances.modelling import listed_witnesses, passes
from reductions.instances.problem import Problem, length_of
from reductions.solvers.budget import OutOfBudget
from reductions.solvers.decide import Solver, checked_witness
from reductions.solvers.derived import all_witnesses
from reductions.solvers.run import ORTOOLS, PYSAT
from reductions.solvers.solution import Solution, SolverFault

MANY_WITNESSES = 64
_CANDIDATES_PER_WITNESS = 8
_LISTED_FROM = 8
_LISTED_UP_TO_LENGTH = 400
_WORK_PER_LISTED_WITNESS = 500
_STEPS_PER_WITNESS = 4


class Witnesses(NamedTuple):
    found: list[Any]
    complete: bool
    """These are all that there are."""


def gather(solution: Solution, most: int, solver: Solver, rng: Random) -> Witnesses:
    """Up to so many witnesses, the solver's own first."""
    instance = solution.instance
    found = {} if solution.witness is None else _by_value([solution.witness])
    listed = listed_witnesses(instance, _CANDIDATES_PER_WITNESS * most, solver.budget.spend)
    if listed is not None:
        everything = _by_value(listed)
        if bool(everything) != (solution.answer == "yes") and solution.answer != "unknown":
            raise SolverFault(f"brute force contradicts the answer {solution.answer}", instance)
        others = [witness for value, witness in everything.items() if value not in found]
        chosen = [*found.values(), *rng.sample(others, min(len(others), most - len(found)))]
        return Witnesses(chosen, len(chosen) == len(everything))
    if not found:
        return Witnesses([], solution.answer == "no")
    if most >= _LISTED_FROM and length_of(instance) <= _LISTED_UP_TO_LENGTH:
        if _list_by_solver(instance, found, most, solver, rng):
            return Witnesses(list(found.values()), True)
        found = dict(list(found.items())[: most * 2 // 3])
    _wander(instance, found, most, solver, rng)
    return Witnesses(list(found.values()), False)


def _list_by_solver(
    instance: Problem, found: dict[Any, Any], most: int, solver: Solver, rng: Random
) -> bool:
    """Add witnesses from the plain encoding, and say whether that was all of them."""
    library = ORTOOLS if solver.engine == ORTOOLS else PYSAT
    with suppress(OutOfBudget), solver.budget.limited(work=most * _WORK_PER_LISTED_WITNESS):
        for witness in all_witnesses(instance, solver.runs[library], rng):
            solver.budget.spend(30 + length_of(instance))
            found |= _by_value([checked_witness(instance, witness)])
            if len(found) > most:
                return False
        shape = instance.witness_shape
        return shape.finite and len(shape.exact_unknowns()) == 1
    return False


def _wander(
    instance: Problem, found: dict[Any, Any], most: int, solver: Solver, rng: Random
) -> None:
    """Add witnesses by small random changes to known ones, which no solver would volunteer."""
    shape, known = instance.witness_shape, list(found.values())
    cost = 10 + length_of(instance) / 4
    for _ in range(_STEPS_PER_WITNESS * most):
        if len(found) >= most:
            break
        solver.budget.spend(cost)
        # A shape with nothing to change, such as a subset of no items, cannot choose at random.
        with suppress(NotAWitness, IndexError, ValueError):
            candidate = shape.nearby(known[-1] if rng.random() < 0.7 else rng.choice(known), rng)
            if passes(instance, candidate):
                found |= _by_value([candidate])
                known.append(candidate)


def _by_value(witnesses: Iterable[Any]) -> dict[Any, Any]:
    return {plain.frozen(witness): witness for witness in witnesses}
