"""Ask the solvers whether a reduction's claims can be violated."""

from collections import Counter
from dataclasses import dataclass, field, replace
from math import inf
from random import Random
from time import perf_counter
from typing import Any

from reductions.catalog.claim import steps_of
from reductions.catalog.finding import ReductionLike, address_of, find_reduction
from reductions.catalog.reduction import Reduction, is_plain
from reductions.instances.fields.kind import Space
from reductions.instances.logic import Truth, any_of
from reductions.instances.logic.unknown import Valuation
from reductions.instances.problem import Problem
from reductions.prover.agreement import check_agreement, check_full_size
from reductions.prover.claims import DIRECTIONS, CannotProve, Scope, Unreadable, claim
from reductions.prover.encodings import prove_by_listing, shown
from reductions.prover.listing import Lister, Suspect, TooManyWitnesses, instances_in, spaces_for
from reductions.report.blocks import Block, Headline, OnPage, Table, texts
from reductions.report.result import Judged
from reductions.round_trips.claims import Claim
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

_MOST_READ_GATES = 40_000
"""Past this, listing the instances of a small size is the quicker way."""
_ONE_ORDER = "; edges and clauses are in one order, without repeats"
"""Code that is read can tell."""
_SHARE_COMPARED = 0.1
"""Of the listed instances, whose formula is compared with real runs."""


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
    listed: int | None = None
    """How many instances were taken one by one, if the code could not be read."""
    unread: str | None = None
    """The line that could not be read, and why."""

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "reduction": self.reduction.name,
            "size": self.scope.size,
            "covers": self.covers,
            "listed": self.listed,
            "unread": self.unread,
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
        unread = self.unread and f"Instances were listed, since it cannot be read. {self.unread}."
        if self.verdict != "holds":
            done = f" Only the {self.proved[0]} map was proved." if len(self.proved) == 1 else ""
            return [f"Not proved: {self.reason}.{done}", unread]
        condition, own = self.reduction.precondition, ", ".join(steps_of(type(self.reduction)))
        return [
            f"Covers {self.covers}." + (f" Precondition: {condition}" if condition else ""),
            "On each, both maps turn every witness into a witness, so the two answers agree."
            if is_plain(self.reduction)
            else shown(self.reduction),
            unread,
            f"It took {self.seconds:.2f} s, and says nothing about other sizes.",
            own and f"Nor does it cover the steps {own}, which 'reductions verify' checks.",
            None
            if self.steps or self.unread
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
        if not is_plain(result.reduction):
            prove_by_listing(result, settings, progress)
            result.seconds = perf_counter() - started
            return result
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
        self._result, self._solver, self._progress = result, solver, progress
        self._budget = solver.budget
        engines = LIBRARY_NAMES if solver.engine == BOTH else [solver.engine]
        self._runs = [solver.runs[name] for name in engines]

    def run(self, rng: Random) -> Counterexample | None:
        result = self._result
        spaces = spaces_for(result.reduction.source, result.scope)
        try:
            return self._all_at_once(rng, _MOST_READ_GATES if spaces else inf)
        except Unreadable as error:
            if not spaces:
                raise
            result.unread, result.proved, result.steps = error.cause, [], []
        return self._one_by_one(spaces, rng)

    def _one_by_one(self, spaces: list[Space], rng: Random) -> Counterexample | None:
        result, answers = self._result, Counter[bool]()
        lister = Lister(result.reduction, self._solver, rng, self._with_unknown_witnesses)
        try:
            for instance in instances_in(spaces, result.scope, rng):
                self._progress(f"{answers.total():,} instances", 0, None)
                answers.update([] if (found := lister.answer(instance)) is None else [found])
        except Suspect as suspect:
            return suspect.counterexample
        except TooManyWitnesses as error:
            result.reason = str(error)
            return None
        finally:
            result.listed, result.steps = answers.total(), []
        listing = "; ".join(space.scope for space in spaces)
        listing += "" if result.scope.k is None else f"; k = {result.scope.k}"
        result.covers = f"only the {result.listed:,} instances that were listed ({listing})"
        if len(answers) < 2:
            result.reason = (
                f"no {'no' if answers[True] else 'yes'}-instance is among {result.covers}"
            )
        else:
            result.verdict, result.proved = "holds", list(DIRECTIONS)
        return None

    def _with_unknown_witnesses(self, instance: Problem, direction: str, rng: Random) -> None:
        reduction, scope, budget = self._result.reduction, self._result.scope, self._budget
        stated = claim(reduction, scope, direction, budget.spend, instance, _MOST_READ_GATES)
        for question in stated.violations():
            if valuation := self._ask(stated, question):
                raise Suspect(stated.suspect(valuation))
        if rng.random() < _SHARE_COMPARED:
            check_full_size(reduction, stated, budget, rng)

    def _can_hold(self, stated: Claim) -> bool:
        """Whether there is any instance with a witness."""
        premises = [stated.in_domain, any_of(x.is_witness for x in stated.mappings)]
        return any(Query(stated.circuit, premises, run).solve() for run in self._runs)

    def _all_at_once(self, rng: Random, most_read: float) -> Counterexample | None:
        result = self._result
        vacuous = is_read = False
        for direction in DIRECTIONS:
            self._progress(f"{direction} map: building the formula", 0, None)
            stated = claim(
                result.reduction, result.scope, direction, self._budget.spend, None, most_read
            )
            is_read |= stated.circuit.was_read
            result.covers = stated.scope_text + _ONE_ORDER * is_read
            self._progress(f"{direction} map: solving", 0, None)
            for question in stated.violations():
                if valuation := self._ask(stated, question):
                    return stated.suspect(valuation)
            if direction == "forward":
                # Once the forward map is proved, this shows the backward premises satisfiable too.
                vacuous = not self._can_hold(stated)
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
