"""Ask the solvers whether a reduction's claims can be violated."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from random import Random
from time import perf_counter
from typing import Any

from reductions.catalog.finding import ReductionLike, find_reduction
from reductions.catalog.reduction import Reduction
from reductions.instances.logic import Truth, any_of
from reductions.instances.logic.unknown import Valuation
from reductions.prover.agreement import check_agreement, check_full_size
from reductions.prover.claims import DIRECTIONS, CannotProve, Claim, Scope, claim
from reductions.report.result import Judged
from reductions.round_trips.counterexample import Counterexample
from reductions.round_trips.verify import CALL_LIMIT
from reductions.runtime.guard import Watchdog, ticking
from reductions.runtime.pool import Workers, cores
from reductions.search.batches import BatchJob
from reductions.search.shrinking import Minimiser
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.decide import BOTH, Solver
from reductions.solvers.query import Query
from reductions.solvers.run import LIBRARY_NAMES, Credit
from reductions.solvers.solution import SolverFault


@dataclass
class Step:
    """One question to a solver, whose answer was that nothing violates the claim."""

    direction: str
    variables: int
    clauses: int
    libraries: list[str]
    seconds: float


@dataclass
class ProveResult(Judged):
    reduction: Reduction
    scope: Scope
    verdict: str = "undecided"
    covers: str = ""
    """The instances that the verdict is about, in words."""
    reason: str | None = None
    """Why it is undecided."""
    proved: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    counterexample: Counterexample | None = None
    seconds: float = 0

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "reduction": self.reduction.name,
            "size": self.scope.size,
            "covers": self.covers,
            "reason": self.reason,
            "proved": self.proved,
            "steps": [vars(step) for step in self.steps],
            "seconds": round(self.seconds, 3),
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }

    def __rich__(self) -> Any:
        from reductions.report.proofs import proof_view

        return proof_view(self)


def prove(
    reduction: ReductionLike,
    size: int,
    *,
    k: int | None = None,
    sets: int | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> ProveResult:
    """Show that both maps work for every instance of a size and every witness, or refute it."""
    started = perf_counter()
    result = ProveResult(find_reduction(reduction), Scope(size, k, sets))
    solver = Solver(engine, Budget(timeout), threads=cores(jobs) > 1)
    prover = _Prover(result, solver, progress or (lambda text: None))
    try:
        with ticking(prover.watchdog.tick, wanted=timeout is not None):
            violation = prover.run(Random(seed))
        if violation:
            result.counterexample = _replayed(result.reduction, violation, solver.budget)
            result.verdict = "violated"
    except OutOfBudget:
        result.reason = "the time ran out"
    result.seconds = perf_counter() - started
    return result


class _Prover:
    def __init__(
        self, result: ProveResult, solver: Solver, progress: Callable[[str], None]
    ) -> None:
        self._result, self._budget, self._progress = result, solver.budget, progress
        engines = LIBRARY_NAMES if solver.engine == BOTH else [solver.engine]
        self._runs = [solver.runs[name] for name in engines]
        self.watchdog = Watchdog(solver.budget)

    def run(self, rng: Random) -> Counterexample | None:
        result = self._result
        vacuous = False
        for direction in DIRECTIONS:
            self._progress(f"{direction} map: building the formula")
            stated: Claim = self.watchdog.call(
                claim, result.reduction, result.scope, direction, self._budget.spend
            )
            result.covers = stated.scope_text
            self._progress(f"{direction} map: solving")
            for question in stated.violations():
                if valuation := self._ask(stated, question):
                    return _suspect(stated, valuation)
            if direction == "forward":
                # Once the forward map is proved, this shows the backward premises satisfiable too.
                premises = [stated.in_domain, any_of(x.is_witness for x in stated.mappings)]
                vacuous = Query(stated.circuit, premises, self._runs[0]).solve() is None
            self.watchdog.call(check_full_size, result.reduction, stated, self._budget, rng)
            result.proved.append(direction)
        if vacuous:
            result.proved, result.reason = [], "no yes-instance is in scope, so a proof is vacuous"
            return None
        self.watchdog.call(check_agreement, result.reduction, result.scope, self._budget, rng)
        result.verdict = "holds"
        return None

    def _ask(self, stated: Claim, question: list[Truth]) -> Valuation | None:
        started = perf_counter()
        libraries: list[str] = []
        for run in self._runs:
            run.credit = Credit()
            query = Query(stated.circuit, question, run)
            if valuation := query.solve():
                if libraries:
                    raise SolverFault(
                        "the libraries disagree on a proof", valuation(stated.instance)
                    )
                return valuation
            libraries += sorted(run.credit.refuting)
        formula, seconds = query.lowering.formula, round(perf_counter() - started, 3)
        clauses = len(formula.clauses) + len(formula.limits)
        self._result.steps.append(
            Step(stated.direction, formula.variables, clauses, libraries, seconds)
        )
        return None


def _suspect(stated: Claim, valuation: Valuation) -> Counterexample:
    """The concrete instance and witness behind a violation, not yet run through the real code."""
    suspect = Counterexample("error", "", valuation(stated.instance))
    failing = [x for x in stated.mappings if valuation(x.is_witness) and not valuation(x.goal)]
    if valuation(stated.well_built) and failing:
        witness = valuation(failing[0].witness)
        if stated.direction == "forward":
            suspect.witness = suspect.instance.witness_shape.clean(witness)
        else:
            suspect.target = image = valuation(stated.image)
            suspect.target_witness = image.witness_shape.clean(witness)
    return suspect


def _replayed(reduction: Reduction, suspect: Counterexample, budget: Budget) -> Counterexample:
    job = BatchJob(reduction, "auto", CALL_LIMIT, budget.timeout)
    with closing(Workers(job, 1, budget.deadline)) as workers:
        minimiser = Minimiser(reduction, workers)
        found = minimiser.replay(suspect)
        if found is None:
            raise CannotProve(
                f"{reduction.name} fails on unknown values but not on the instance that they stand "
                "for, so its code must treat the two differently. "
                "'reductions verify --exhaustive N' runs it on ordinary values only."
            )
        return minimiser.minimise(found)
