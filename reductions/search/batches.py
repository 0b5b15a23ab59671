"""A batch of round trips: the unit of work that a search gives to a worker."""

from dataclasses import dataclass, field
from math import inf
from random import Random
from time import time
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.problem import Problem, length_of
from reductions.round_trips.counterexample import Counterexample, Packed
from reductions.round_trips.round_trip import Checker, Found, Trip
from reductions.runtime import sources
from reductions.runtime.guard import Watchdog
from reductions.runtime.pool import Announce, Crash
from reductions.runtime.tracebacks import user_part_of_dump
from reductions.search.cases import Cases, from_the_boundary
from reductions.search.tally import Tally
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.decide import BOTH, Solver, insist_on_agreement
from reductions.solvers.opinions import corroborate
from reductions.solvers.run import AUTO
from reductions.solvers.solution import Solution, SolverFault

_THOROUGH_EVERY = 16
_SLOW_SECONDS = 0.02
_CONFIRMATION_WORK = 5_000_000


@dataclass(frozen=True)
class Batch:
    cases: Cases
    seed: str
    witnesses: int
    work_each: float
    """The most work for deciding one side of one instance."""
    work: float = inf
    """The batch stops early once it has done so much."""
    plain_work: float = 0
    shrinking: bool = False
    confirm: bool = False
    """Have both libraries decide the no of a counterexample."""
    call_limit: float | None = None


@dataclass
class BatchResult:
    tally: Tally
    complete: bool = True
    timed_out: bool = False
    counterexample: dict[str, Any] | None = None
    fault: tuple[str, Packed] | None = None
    """A solver fault's message and instance."""
    imported: dict[str, str] = field(default_factory=dict)


class BatchJob:
    """Each batch starts afresh, so that its result does not depend on which worker runs it."""

    def __init__(
        self,
        reduction: Reduction,
        engine: str,
        call_limit: float,
        seconds: float | None,
        tuned: bool = True,
    ) -> None:
        self._reduction, self._engine, self._call_limit = reduction, engine, call_limit
        self._tuned = tuned
        self._ends_at = None if seconds is None else time() + seconds
        self._watchdog = Watchdog(Budget())
        self.patience = call_limit + 1

    def tick(self) -> None:
        self._watchdog.tick()

    def run(self, batch: Batch, announce: Announce | None) -> BatchResult:
        budget = Budget(None if self._ends_at is None else self._ends_at - time())
        self._watchdog = Watchdog(budget, batch.call_limit or self._call_limit)
        solver = Solver(self._engine, budget, tuned=self._tuned)
        checker = Checker(self._reduction, solver, self._watchdog, batch.witnesses, batch.work_each)
        checker.rng = Random(batch.seed + " witnesses")
        checker.plain_work, checker.tries_maps = batch.plain_work, not batch.shrinking
        if announce:
            checker.announce = lambda instance, where: announce((Packed.of(instance), where))
        result = BatchResult(Tally())
        try:
            try:
                _check_cases(batch, checker, result)
            except Found as found:
                if batch.confirm:
                    _confirm(found.counterexample, solver)
                result.counterexample = found.counterexample.packed()
        except OutOfBudget:
            result.timed_out = True
        except SolverFault as fault:
            result.fault = fault.message, Packed.of(fault.instance)
        result.tally.work = budget.spent
        result.imported = sources.digests()
        return result


def as_result(reduction: Reduction, outcome: BatchResult | Crash) -> BatchResult:
    """What a worker gave back, with a crash as a finding and a solver fault raised."""
    if isinstance(outcome, Crash):
        return _crash_as_result(reduction, outcome)
    if outcome.fault:
        message, packed = outcome.fault
        on_source = packed.problem_name == reduction.source.problem_name
        raise SolverFault(
            message, packed.unpack(reduction.source if on_source else reduction.target)
        )
    return outcome


def _crash_as_result(reduction: Reduction, crash: Crash) -> BatchResult:
    packed, where = crash.announcement
    message = f"{where} ended its process: {crash.cause}."
    found = Counterexample("error", message, packed.unpack(reduction.source))
    found.signature = f"{where} crash" + " Overrun" * ("stuck" in crash.cause)
    found.traceback = user_part_of_dump(crash.traceback)
    return BatchResult(Tally(), counterexample=found.packed())


def _check_cases(batch: Batch, checker: Checker, result: BatchResult) -> None:
    tally, budget = result.tally, checker.solver.budget
    slow = 0
    for case in from_the_boundary(batch.cases.generate(checker, Random(batch.seed)), checker):
        if case is None:
            tally.rejected += 1
            budget.spend(20)
            continue
        instance, solution, given = case
        thorough = batch.witnesses > 2 or not tally.instances % _THOROUGH_EVERY
        trip = checker.run(instance, solution, thorough, given)
        if trip.counterexample:
            tally.instances += 1
            raise Found(trip.counterexample)
        budget.spend(0)  # A trip that the deadline cut short is not counted as undecided.
        _count(trip, instance, tally, budget)
        # Time is not work, but a construction that is often slow must get fewer instances.
        if trip.construct_seconds > _SLOW_SECONDS and (slow := slow + 1) > 1:
            budget.spent += 1e6 * trip.construct_seconds
            tally.slow += 1
        if budget.spent > batch.work:
            result.complete = False
            break


def _count(trip: Trip, instance: Problem, tally: Tally, budget: Budget) -> None:
    answer, mapped = trip.answer, trip.forward + trip.backward
    lengths = length_of(instance), length_of(trip.target.instance) if trip.target else 0
    budget.spent += (30 + sum(lengths) / 2) * (1 + mapped / 2)
    tally.instances += 1
    tally.yes += answer == "yes"
    tally.no += answer == "no"
    tally.undecided += answer == "unknown"
    tally.independent += trip.independent
    if answer != "unknown":
        vars(tally)[f"by_{trip.decided_by}"] += 1
    tally.witnesses += mapped
    tally.fully_mapped += answer == "yes" and trip.all_witnesses and mapped > 0
    tally.source_length += lengths[0]
    tally.target_length += lengths[1]
    tally.construct_seconds += trip.construct_seconds


def _confirm(found: Counterexample, solver: Solver) -> None:
    refuted = {"unsound": found.instance, "incomplete": found.target}.get(found.kind)
    if refuted is None:
        return
    claim = Solution(refuted, "no", str(found.evidence), "presolve", 0, tuned=True)
    with solver.budget.limited(work=_CONFIRMATION_WORK):
        plain = solver.ask(refuted, BOTH if solver.engine == AUTO else solver.engine, tuned=False)
    insist_on_agreement(claim, plain)
    if plain.answer == "unknown":
        corroborate([claim], solver)
    found.evidence = (claim if plain.answer == "unknown" else plain).evidence
