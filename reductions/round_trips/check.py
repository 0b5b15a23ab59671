"""Check a reduction on one instance, or on one graph at its optimum and just past it."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from random import Random
from time import perf_counter
from typing import Any

from reductions.catalog.finding import ReductionLike, find_reduction
from reductions.catalog.reduction import Reduction
from reductions.instances.errors import InputError, InvalidInstance, UnknownValueError
from reductions.instances.problem import (
    Problem,
    as_declared,
    bound_of,
    layout,
    length_of,
    restore_definition,
    values_of,
)
from reductions.report.result import Judged
from reductions.round_trips.counterexample import Counterexample
from reductions.round_trips.round_trip import Checker, Found, Trip, blame_definition
from reductions.runtime.guard import Watchdog, ticking
from reductions.runtime.pool import cores
from reductions.search.witnesses import MANY_WITNESSES
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.decide import Solver
from reductions.solvers.optimum import optimize
from reductions.solvers.solution import Solution, unreached

_SMALL_LENGTH = 150
_THOROUGH_LENGTH = 20_000


@dataclass
class CheckResult(Judged):
    reduction: Reduction
    verdict: str
    """One of "holds", "violated" and "undecided"."""
    source: Solution
    target: Solution | None
    """None if the construction failed or ran out of time."""
    trips: list[Trip]
    """The round trips made: one, or those at the optimum and just past it."""
    counterexample: Counterexample | None
    seconds: float

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "reduction": self.reduction.name,
            "source": self.source.to_json(),
            "target": self.target.to_json()
            if self.target
            else unreached("the target was not built"),
            "rounds": [
                {
                    "source": trip.source and trip.source.to_json(),
                    "target": trip.target and trip.target.to_json(),
                    "forward_witnesses": trip.forward,
                    "backward_witnesses": trip.backward,
                    "all_witnesses": trip.all_witnesses,
                    "independent": trip.independent if trip.answer == "no" else None,
                }
                for trip in self.trips
            ],
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "seconds": round(self.seconds, 4),
        }

    def __rich__(self) -> Any:
        from reductions.report.solutions import check_view

        return check_view(self)


def solve(
    instance: Problem,
    *,
    optimum: bool = False,
    engine: str = "auto",
    tuned: bool = True,
    timeout: float | None = None,
    jobs: int | None = None,
) -> Solution:
    """Decide an instance. With ``optimum``, ignore its bound and find the best one.

    >>> import networkx as nx
    >>> from reductions import problems
    >>> solve(problems.VertexCover(nx.petersen_graph(), 0), optimum=True).optimum
    6
    """
    if not isinstance(instance, Problem):
        raise InputError(f"expected an instance of a problem, got {instance!r:.80}")
    solver = Solver(engine, Budget(timeout), threads=cores(jobs) > 1, tuned=tuned)
    restore_definition(type(instance))
    with _definition_errors(instance):
        return optimize(instance, solver).solution if optimum else solver.decide(instance)


def reduce(reduction: ReductionLike, instance: Problem) -> Any:
    """The target instance."""
    checker = checker_for(find_reduction(reduction), instance, Solver())
    try:
        require_precondition(checker, instance)
        return checker.construct(instance)
    except Found as found:
        failure = found.counterexample
        raise InputError(f"{failure.message}\n{failure.traceback or ''}".strip()) from None


def check(
    reduction: ReductionLike,
    instance: Problem,
    *,
    optimum: bool = False,
    engine: str = "auto",
    tuned: bool = True,
    timeout: float | None = None,
    witnesses: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    witness: Any = None,
) -> CheckResult:
    """Solve both sides, compare the answers, and check the maps.

    With ``optimum``, the instance's own bound is ignored. ``witnesses`` caps those tried on each
    side, and ``witness`` is one more to map forward.
    """
    started = perf_counter()
    solver = Solver(engine, Budget(timeout), threads=cores(jobs) > 1, tuned=tuned)
    checker = checker_for(find_reduction(reduction), instance, solver)
    instance = as_declared(checker.reduction.source, instance)
    length = length_of(instance)
    checker.witnesses = witnesses or (MANY_WITNESSES if length <= _SMALL_LENGTH else 1)
    checker.rng, checker.confirm = Random(seed), True
    source = Solution(instance, "unknown", "not reached", engine, 0)
    trips: list[Trip] = []
    with ticking(checker.watchdog.tick, wanted=timeout is not None), _definition_errors(instance):
        try:
            cases: list[tuple[Problem, Solution | None]] = [(instance, None)]
            if optimum:
                source, cases = around_optimum(checker, instance)
            else:
                require_precondition(checker, instance)
            for case, solution in cases:
                trips.append(
                    checker.run(case, solution, length <= _THOROUGH_LENGTH, (witness, None))
                )
                if trips[-1].counterexample:
                    break
        except Found as found:
            trips.append(Trip(counterexample=found.counterexample))
        except OutOfBudget:
            trips.append(Trip())
    return _result(checker, source if optimum else trips[0].source or source, trips, started)


def checker_for(reduction: Reduction, instance: Problem, solver: Solver) -> Checker:
    if not isinstance(instance, reduction.source):
        expected = reduction.source.__name__
        raise InputError(f"{reduction.name} takes an instance of {expected}, not {instance!r:.80}")
    return Checker(reduction, solver, Watchdog(solver.budget))


def around_optimum(
    checker: Checker, instance: Problem
) -> tuple[Solution, list[tuple[Problem, Solution | None]]]:
    best = optimize(instance, checker.solver)
    solutions = [best.at, best.past]
    if best.solution.optimum == 0 and best.past and bound_of(best.past.instance) < 0:
        solutions.pop()  # Nobody claims anything about a count below 0.
    accepted = [x for x in solutions if x and checker.accepts(x.instance)]
    if not accepted:
        require_precondition(checker, best.solution.instance)
    return best.solution, [(solution.instance, solution) for solution in accepted]


def _result(checker: Checker, source: Solution, trips: list[Trip], started: float) -> CheckResult:
    counterexample = trips[-1].counterexample
    target = trips[0].target
    if counterexample:
        verdict, target = "violated", trips[-1].target
        source = trips[-1].source or source
    elif source.answer == "unknown" or any(trip.answer == "unknown" for trip in trips):
        verdict = "undecided"
    else:
        verdict = "holds"
    if source.bounds is not None and (past := trips[-1].source) and past.answer == "no":
        # The summary was written before the round trip added to this evidence.
        source.evidence = "".join(source.evidence.rpartition(f" = {bound_of(past.instance)}, ")[:2])
        source.evidence += past.evidence
    if target and source.bounds is not None and not counterexample:
        past = trips[1].target if len(trips) > 1 else _below_zero(checker, target)
        target = _with_optimum(target, past)
    seconds = perf_counter() - started
    return CheckResult(checker.reduction, verdict, source, target, trips, counterexample, seconds)


def _below_zero(checker: Checker, target: Solution) -> Solution | None:
    """No round trip is made past an optimum of 0, so the target is asked there by itself."""
    fields = layout(type(target.instance))
    bound, name = fields.bound, fields.bound_name or ""
    if bound and bound.at_most and bound.least is None and getattr(target.instance, name) == 0:
        return checker.decide(target.instance.replace(**{name: -1}))
    return None


def _with_optimum(target: Solution, past: Solution | None) -> Solution:
    """A yes at one bound and a no at the next, on the same data, give the target's own optimum."""
    fields = layout(type(target.instance))
    if fields.bound is None or fields.bound_name is None:
        return target
    name, at_most = fields.bound_name, fields.bound.at_most
    value = getattr(target.instance, name)
    reached = value if target.answer == "yes" else None
    tight = at_most and value == fields.bound.least
    evidence, seconds = target.evidence, target.seconds
    if (
        past
        and past.answer == "no"
        and getattr(past.instance, name) == value + (-1 if at_most else 1)
    ):
        tight = past.instance.replace(**{name: value}) == target.instance
        evidence += f"; at {name} = {getattr(past.instance, name)}, {past.evidence}"
    best = reached if tight else None
    bounds = (best, reached) if at_most else (reached, best)
    seconds += past.seconds if past else 0
    return replace(target, optimum=best, bounds=bounds, evidence=evidence, seconds=seconds)


def require_precondition(checker: Checker, instance: Problem) -> None:
    if checker.accepts(instance):
        return
    reduction = checker.reduction
    message = f"breaks the precondition of {reduction.name}: {reduction.precondition}"
    name, entries = list(values_of(instance).items())[-1]
    if isinstance(entries, tuple) and name != next(iter(values_of(instance))):

        def broken(count: int) -> bool:
            return not checker.accepts(instance.replace(**{name: entries[:count]}))

        first = 0
        with suppress(InvalidInstance):
            first = bisect_left(range(len(entries)), True, key=broken)
        if first:
            raise InvalidInstance(f"{name.removesuffix('s')} {first} {message}", first - 1)
    raise InvalidInstance(f"the instance {message}")


@contextmanager
def _definition_errors(instance: Problem) -> Iterator[None]:
    """Give the line of a verifier that cannot run on unknowns."""
    try:
        yield
    except UnknownValueError as error:
        blame_definition(error, instance)
