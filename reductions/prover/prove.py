"""Ask the solvers whether a reduction's claims can be violated."""

from dataclasses import dataclass, field, replace
from random import Random
from time import perf_counter
from typing import Any

from reductions.catalog.claim import steps_of
from reductions.catalog.finding import ReductionLike, address_of, find_reduction
from reductions.catalog.reduction import Reduction
from reductions.instances.logic import Truth, any_of
from reductions.instances.logic.unknown import Valuation
from reductions.prover.agreement import check_agreement, check_full_size
from reductions.prover.claims import DIRECTIONS, CannotProve, Claim, Scope, claim
from reductions.report.blocks import Block, Headline, OnPage, Table, texts
from reductions.report.result import Judged
from reductions.round_trips.counterexample import Counterexample
from reductions.round_trips.property import ReductionProperty
from reductions.round_trips.round_trip import of_a_step
from reductions.runtime.guard import guarded
from reductions.runtime.pool import cores
from reductions.runtime.progress import Progress, silent
from reductions.search.batches import Workers
from reductions.search.plan import Request
from reductions.search.settings import Settings
from reductions.search.shrinking import Shrinker
from reductions.search.witnesses import MANY_WITNESSES
from reductions.solvers.budget import OutOfBudget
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

    def blocks(self) -> list[Block]:
        subject = f"{address_of(self.reduction)}, at size {self.scope.size}"
        opening = [Headline(subject, self.verdict), OnPage(texts(f"Claim: {self.reduction.claim}"))]
        if self.counterexample:
            return [*opening, *self.counterexample.blocks()]
        rows = [
            (
                x.direction,
                x.variables,
                x.clauses,
                " and ".join(map(LIBRARY_NAMES.__getitem__, x.libraries)),
                f"{x.seconds:.2f}",
            )
            for x in self.steps
        ]
        table = Table(("map", "variables", "constraints", "refuted by", "seconds"), rows)
        return [*opening, *texts(*self._account()), *([table] if rows else [])]

    def _account(self) -> list[str | None]:
        if self.verdict != "holds":
            done = f" Only the {self.proved[0]} map was proved." if len(self.proved) == 1 else ""
            return [f"Not proved: {self.reason}.{done}"]
        condition, own = self.reduction.precondition, ", ".join(steps_of(type(self.reduction)))
        return [
            f"Covers {self.covers}." + (f" Precondition: {condition}" if condition else ""),
            "On each, both maps turn every witness into a witness, so the two answers agree.",
            f"It took {self.seconds:.2f} s, and says nothing about other sizes.",
            own and f"Nor does it cover the steps {own}, which 'reductions verify' checks.",
            None
            if self.steps
            else "No solver was needed: each goal is already among the premises.",
        ]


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
    progress: Progress | None = None,
) -> ProveResult:
    """Show that both maps work for every instance of a size and every witness, or refute it."""
    started = perf_counter()
    result = ProveResult(find_reduction(reduction), Scope(size, k, sets))
    settings = Settings(seed, engine, timeout=timeout, threads=cores(jobs) > 1, jobs=1)
    solver, claim = settings.solver(), ReductionProperty(result.reduction)

    def run() -> tuple[ProveResult, Counterexample | None]:
        return result, _Prover(result, solver, progress or silent).run(Random(seed))

    try:
        result, violation = guarded(run, solver.budget, keep=claim.objects)
        if violation:
            result.counterexample = _replayed(claim, violation, replace(settings, engine="auto"))
            result.verdict = "violated"
    except OutOfBudget:
        result.reason = "the time ran out"
    result.seconds = perf_counter() - started
    return result


class _Prover:
    def __init__(self, result: ProveResult, solver: Solver, progress: Progress) -> None:
        self._result, self._budget, self._progress = result, solver.budget, progress
        engines = LIBRARY_NAMES if solver.engine == BOTH else [solver.engine]
        self._runs = [solver.runs[name] for name in engines]

    def run(self, rng: Random) -> Counterexample | None:
        result = self._result
        vacuous = False
        for direction in DIRECTIONS:
            self._progress(f"{direction} map: building the formula", 0, None)
            stated = claim(result.reduction, result.scope, direction, self._budget.spend)
            result.covers = stated.scope_text
            self._progress(f"{direction} map: solving", 0, None)
            for question in stated.violations():
                if valuation := self._ask(stated, question):
                    return _suspect(stated, valuation)
            if direction == "forward":
                # Once the forward map is proved, this shows the backward premises satisfiable too.
                premises = [stated.in_domain, any_of(x.is_witness for x in stated.mappings)]
                vacuous = Query(stated.circuit, premises, self._runs[0]).solve() is None
            check_full_size(result.reduction, stated, self._budget, rng)
            result.proved.append(direction)
        if vacuous:
            result.proved, result.reason = [], "no yes-instance is in scope, so a proof is vacuous"
            return None
        check_agreement(result.reduction, result.scope, self._budget, rng)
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


def _replayed(
    claim: ReductionProperty, suspect: Counterexample, settings: Settings
) -> Counterexample:
    with Workers(claim, settings) as workers:
        found = Shrinker(workers, suspect, MANY_WITNESSES).replay()
        settings.budget().spend(0)
        if found is None:
            raise CannotProve(
                f"{claim.name} fails on unknown values but not on the instance that they stand "
                "for, so its code must treat the two differently. "
                "'reductions verify --exhaustive N' runs it on ordinary values only."
            )
        witnesses = claim.witnesses_to_shrink(found, Request())
        return of_a_step(Shrinker(workers, found, witnesses).shrunk())
