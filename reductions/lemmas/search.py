"""Check lemmas on worker processes, and shrink what fails."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import tee
from time import monotonic
from typing import Any

from reductions.instances.errors import InputError
from reductions.instances.problem import Problem
from reductions.lemmas.finding import LemmaLike, find_lemmas
from reductions.lemmas.lemma import Lemma, steps_of
from reductions.lemmas.plan import Batch, batches
from reductions.lemmas.results import (
    Coverage,
    Failure,
    LemmaResult,
    LemmaResults,
    StepResult,
    instance_from,
)
from reductions.lemmas.work import Findings, LemmaJob
from reductions.round_trips.counterexample import family_member
from reductions.runtime.pool import Crash, Workers, cores
from reductions.runtime.tracebacks import user_part_of_dump
from reductions.search.questions import Settings
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.decide import Solver
from reductions.solvers.engines import load_libraries
from reductions.solvers.solution import SolverFault

_WITNESSES = 12
_MOST = {"exhaustive": 16, "random": 10**9, "size": 1000}
_OUT_OF_TIME = "the time ran out"


def check_lemmas(
    *names: LemmaLike,
    exhaustive: int | None = None,
    random: int | None = None,
    size: int | None = None,
    witnesses: int | None = None,
    seed: int = 0,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int | None = None,
    call_limit: float = 60,
    progress: Callable[[str, int, int], None] | None = None,
) -> LemmaResults:
    """Check each step of these lemmas: classes, ids, patterns or files. With none, the papers'.

    Each is run on its examples, on all instances up to size ``exhaustive``, and on ``random``
    instances of size ``size``. Where these are not given, each lemma has its own amounts.
    """
    started, deadline = monotonic(), Budget(timeout).deadline
    for option, amount in {"exhaustive": exhaustive, "random": random, "size": size}.items():
        if amount is not None and not 0 <= amount <= _MOST[option]:
            raise InputError(f"{option} must be from 0 to {_MOST[option]:,}, but is {amount}")
    if witnesses is not None and witnesses < 1:
        raise InputError(f"witnesses must be at least 1, but is {witnesses}")
    settings = Settings(seed, Solver(engine).engine, witnesses or _WITNESSES, deadline)
    lemmas = find_lemmas(names)
    results = [_blank(lemma) for lemma in lemmas]
    plans = [batches(lemma, exhaustive, random, size) for lemma in lemmas]
    load_libraries()
    job = LemmaJob(lemmas, settings, call_limit)
    with closing(Workers(job, cores(jobs), deadline)) as workers:
        _search(results, plans, workers, progress)
        with suppress(OutOfBudget):
            _shrink(results, workers)
    return LemmaResults(results, seed, monotonic() - started)


def _blank(lemma: type[Lemma]) -> LemmaResult:
    return LemmaResult(lemma, [StepResult(name, x.claim) for name, x in steps_of(lemma).items()])


def _is_over(result: LemmaResult) -> bool:
    return bool(result.stopped) or all(step.counterexample for step in result.steps)


def _search(
    results: list[LemmaResult],
    plans: list[Iterator[Batch]],
    workers: Workers,
    progress: Callable[[str, int, int], None] | None,
) -> None:
    """Findings are taken in order, and dropped if they came too late, so jobs change nothing."""
    outstanding = [0] * len(results)
    unplanned = set(range(len(results)))

    def planned() -> Iterator[tuple[int, Batch]]:
        for number, plan in enumerate(plans):
            for batch in plan:
                if _is_over(results[number]):
                    break
                outstanding[number] += 1
                yield number, batch
            unplanned.remove(number)

    tasks, again = tee(planned())
    try:
        for found, (number, batch) in zip(workers.map(tasks), again, strict=True):
            outstanding[number] -= 1
            result = results[number]
            if not _is_over(result):
                _record(result, batch, found)
            if result.stopped == _OUT_OF_TIME:
                raise OutOfBudget
            if progress:
                progress(result.id, number, len(results))
    except OutOfBudget:
        for number, result in enumerate(results):
            if (outstanding[number] or number in unplanned) and not _is_over(result):
                result.stopped = _OUT_OF_TIME


def _record(result: LemmaResult, batch: Batch, found: Findings | Crash) -> None:
    if isinstance(found, Crash):
        _record_crash(result, found)
        return
    _raise_fault(found)
    result.seconds += found.seconds
    result.rejected += found.rejected
    result.stopped = found.stopped
    if found.cases:
        part = Coverage(
            batch.origin, None if batch.origin == "examples" else batch.size, batch.scope
        )
        last = result.coverage[-1] if result.coverage else None
        if not last or (last.origin, last.size, last.scope) != (part.origin, part.size, part.scope):
            result.coverage.append(part)
        result.coverage[-1].cases += found.cases
    for step in result.steps:
        if not step.counterexample:
            tally = found.steps[step.name]
            step.checks += tally.checks
            step.leave_undecided(tally.reason, tally.undecided)
            if step.name in found.failures:
                step.counterexample = Failure.from_json(
                    result.lemma.over, found.failures[step.name]
                )


def _record_crash(result: LemmaResult, crash: Crash) -> None:
    name, document = crash.announcement
    result.stopped = f"{name} ended its process: {crash.cause}"
    if document is None:
        raise InputError(f"{result.id}: {result.stopped}")
    [step] = (step for step in result.steps if step.name == name)
    if "stuck" not in crash.cause and not step.counterexample:
        instance = instance_from(result.lemma.over, document)
        step.counterexample = Failure(name, "error", crash.cause, instance)
        step.counterexample.traceback = user_part_of_dump(crash.traceback)


def _raise_fault(found: Findings) -> None:
    if found.fault:
        message, document = found.fault
        # A step may have asked about any problem.
        name = document["problem"]
        problems = (family_member(root, name) for root in Problem.__subclasses__())
        problem = next(problem for problem in problems if problem.problem_name == name)
        raise SolverFault(message, instance_from(problem, document))


def _shrink(results: list[LemmaResult], workers: Workers) -> None:
    failed = [
        (number, step, step.counterexample)
        for number, result in enumerate(results)
        for step in result.steps
        if step.counterexample
    ]
    tasks: list[Any] = [(number, first.to_json()) for number, _, first in failed]
    for found, (number, step, first) in zip(workers.map(tasks), failed, strict=True):
        if isinstance(found, Findings):
            _raise_fault(found)
            results[number].seconds += found.seconds
            if step.name in found.failures:
                over = results[number].lemma.over
                step.counterexample = Failure.from_json(over, found.failures[step.name])
                step.counterexample.shrunk_from = first
