"""Shrink a finding. Each candidate is tried in a worker, since it may crash or never end."""

from contextlib import suppress
from dataclasses import replace

from reductions.instances.generators.shrinking import has_plain_names, plainly_named, shrink
from reductions.instances.problem import Problem
from reductions.search.batches import Workers
from reductions.search.cases import Given
from reductions.search.examiner import Batch
from reductions.search.findings import Finding
from reductions.solvers.budget import OutOfBudget

_WORK_EACH = 1_000_000
_TOTAL_WORK, _TOTAL_ATTEMPTS = 5_000_000, 3000
_SHORT_CALL_LIMIT = 0.3
_MOST_OVERRUNS = 8


class Shrinker:
    def __init__(self, workers: Workers, found: Finding, witnesses: int | None) -> None:
        self._workers, self._witnesses = workers, witnesses
        self._first = self._best = found
        self._work, self._overruns = 0.0, 0

    def replay(self) -> Finding | None:
        """What really goes wrong on the instance, trying the finding's own witnesses first."""
        return self._try(Given(self._best.instance, self._best.witnesses), confirm=True)

    def shrunk(self, shrinking: bool = True) -> Finding:
        """The simplest finding of the same kind that can be reached, confirmed with every care."""
        first = self._first
        with suppress(OutOfBudget):
            if shrinking and not (first.exhausted and first.size <= 4):
                shrink(first.instance, self._fails, _TOTAL_ATTEMPTS)
        best = self._best
        if first.rests_on_a_no or (first.exhausted and best is not first):
            again = None
            with suppress(OutOfBudget):
                again = self.replay()
            best = again or (first if first.exhausted else best)
        return best if best.instance == first.instance else replace(best, shrunk_from=first)

    def names_matter(self) -> bool:
        """Whether the finding is gone once the items are called 0..n-1."""
        instance = self._best.instance
        if not has_plain_names(instance) and (plain := plainly_named(instance)):
            with suppress(OutOfBudget):
                return self._try(Given(plain)) is None
        return False

    def _fails(self, candidate: Problem) -> bool:
        if self._work > _TOTAL_WORK or self._overruns >= _MOST_OVERRUNS:
            raise OutOfBudget
        found = self._try(Given(candidate), _SHORT_CALL_LIMIT if self._first.exhausted else None)
        if found is None:
            return False
        self._overruns += found.exhausted
        if (found.kind, found.signature) != (self._best.kind, self._best.signature):
            return False
        self._best = found
        return True

    def _try(
        self, case: Given, call_limit: float | None = None, confirm: bool = False
    ) -> Finding | None:
        step = self._best.step
        batch = Batch(
            case,
            "shrink",
            self._witnesses,
            _WORK_EACH,
            only=step,
            confirm=confirm,
            call_limit=call_limit,
        )
        report = self._workers.run(batch, traced=self._best.crashed)
        self._work += report.tally.work
        self._overruns += bool(report.stopped)
        return report.findings.get(step)
