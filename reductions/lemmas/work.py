"""What a worker does: run a lemma's steps on a batch of instances, or shrink a failure."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import process_time
from typing import Any

import numpy as np

from reductions.instances.documents import to_document
from reductions.instances.errors import InputError, TooLarge
from reductions.instances.generators.shrinking import shrink
from reductions.instances.problem import Problem
from reductions.lemmas.lemma import Lemma, Misuse, steps_of
from reductions.lemmas.plan import Batch
from reductions.lemmas.results import Failure, StepResult
from reductions.runtime.guard import Overrun, Watchdog
from reductions.runtime.pool import Announce
from reductions.runtime.tracebacks import user_line, user_traceback
from reductions.search.questions import Case, Inapplicable, Settings, Undecided
from reductions.search.witness_lists import WitnessList
from reductions.solvers.budget import OutOfBudget
from reductions.solvers.solution import SolverFault

_SHRINK_ATTEMPTS = 2000


@dataclass
class Findings:
    steps: dict[str, StepResult]
    cases: int = 0
    rejected: int = 0
    seconds: float = 0
    stopped: str | None = None
    """Why the batch was not finished."""
    fault: tuple[str, dict[str, Any]] | None = None
    """A solver fault's message and instance."""
    failures: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By step, as JSON, since a problem that is defined inside a function cannot be pickled."""


class LemmaJob:
    """A task is a lemma's position, with a `Batch` to check or a failure to shrink."""

    def __init__(self, lemmas: Sequence[type[Lemma]], settings: Settings, limit: float) -> None:
        self._lemmas, self._settings = lemmas, settings
        self._watchdog = Watchdog(settings.budget(), limit)
        self.patience = limit + 1

    def tick(self) -> None:
        self._watchdog.tick()

    def run(self, task: tuple[int, Batch | dict[str, Any]], announce: Announce | None) -> Findings:
        number, work = task
        started = process_time()
        examiner = _Examiner(self._lemmas[number], self._settings, self._watchdog, announce)
        found = examiner.findings
        try:
            examiner.check(work) if isinstance(work, Batch) else examiner.shrink(work)
        except OutOfBudget:
            found.stopped = "the time ran out"
        except Overrun as overrun:
            found.stopped = f"{user_line(overrun)}: {overrun}"
        except SolverFault as fault:
            found.fault = fault.message, to_document(fault.instance)
        except InputError:
            raise
        except Exception as error:
            where = f"{self._lemmas[number].id}: accepts, examples or the problem"
            raise InputError(f"{where} raised an exception\n{user_traceback(error)}") from None
        found.seconds = process_time() - started
        return found


class _Examiner:
    def __init__(
        self, lemma: type[Lemma], settings: Settings, watchdog: Watchdog, announce: Announce | None
    ) -> None:
        self._kind, self._steps = lemma, steps_of(lemma)
        self._settings, self._watchdog, self._announce = settings, watchdog, announce
        self.findings = Findings({name: StepResult(name) for name in self._steps})

    def check(self, batch: Batch) -> None:
        found = self.findings
        instances = batch.instances(self._kind, self._settings.seed)
        for instance in self._watchdog.call(list, instances):
            lemma = self._about(instance)
            if lemma is None:
                found.rejected += 1
                continue
            found.cases += 1
            for name, tally in found.steps.items():
                if name not in found.failures and (failure := self._try(lemma, name, tally)):
                    found.failures[name] = failure.to_json()
            if len(found.failures) == len(found.steps):
                break

    def shrink(self, data: dict[str, Any]) -> None:
        """Keeps to failures of the same step and kind. What it reaches in the time is kept."""
        first = Failure.from_json(self._kind.over, data)

        def still_fails(instance: Problem) -> bool:
            lemma = self._about(instance)
            failure = lemma and self._try(lemma, first.step, StepResult(first.step))
            if not failure or (failure.kind, failure.message) != (first.kind, first.message):
                return False
            self.findings.failures[first.step] = failure.to_json()
            return True

        shrink(first.instance, still_fails, _SHRINK_ATTEMPTS)

    def _about(self, instance: Any) -> Lemma | None:
        """The lemma, ready for this instance, if it meets the hypothesis."""
        if not isinstance(instance, self._kind.over):
            over = self._kind.over.__name__
            raise InputError(f"{self._kind.id}: the example {instance!r:.80} is not a {over}")
        self._watchdog.budget.spend(0)
        if self._announce:
            self._announce(("accepts", None))
        lemma = self._kind()
        lemma.case = Case(instance, self._settings)
        try:
            return lemma if self._watchdog.call(lemma.accepts, instance) else None
        except Inapplicable:
            return None
        except Undecided as reason:
            for tally in self.findings.steps.values():
                tally.leave_undecided(str(reason))
            return None

    def _try(self, lemma: Lemma, name: str, tally: StepResult) -> Failure | None:
        case = lemma.case
        case.begin(name)
        if self._announce:
            self._announce((name, to_document(case.instance)))
        try:
            if self._watchdog.call(self._holds, lemma, name, tally):
                return None
            failure = Failure(name, "false", self._steps[name].claim, case.instance)
        except Inapplicable:
            return None
        except (Undecided, OutOfBudget, TooLarge, MemoryError) as reason:
            self._watchdog.budget.spend(0)
            tally.leave_undecided(str(reason) or "it ran out of work or memory")
            return None
        except (SolverFault, Misuse):
            raise
        except (Exception, SystemExit) as error:
            message = f"{type(error).__name__} in {user_line(error)}"
            failure = Failure(name, "error", message, case.instance)
            failure.traceback = user_traceback(error)
        failure.values = {key: case.text(value) for key, value in case.notes.items()}
        return failure

    def _holds(self, lemma: Lemma, name: str, tally: StepResult) -> bool:
        step, case = self._steps[name], lemma.case
        if step.each is None:
            return self._counted(step.check(lemma, case.instance), tally)
        parameter = step.parameters[-1]
        values = getattr(lemma, step.each)(case.instance)
        for value in values.known if isinstance(values, WitnessList) else values:
            case.notes = {parameter: value}
            with suppress(Inapplicable):
                if not self._counted(step.check(lemma, case.instance, value), tally):
                    return False
        return True

    def _counted(self, truth: Any, tally: StepResult) -> bool:
        # A forgotten return or all() must not read as a verdict.
        if not isinstance(truth, bool | np.bool_):
            where = f"{self._kind.__name__}.{tally.name}"
            raise Misuse(f"{where} must return True or False, but returned {truth!r:.80}")
        tally.checks += 1
        return bool(truth)
