"""Shrink a counterexample, and confirm it."""

from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.generators.shrinking import shrink
from reductions.instances.problem import Problem
from reductions.round_trips.counterexample import Counterexample, Packed
from reductions.runtime.pool import Workers
from reductions.search.batches import Batch, as_result
from reductions.search.cases import Given
from reductions.search.witnesses import MANY_WITNESSES
from reductions.solvers.budget import OutOfBudget

_WORK_EACH = 1_000_000
_TOTAL_WORK = 5_000_000
_SHORT_CALL_LIMIT = 0.3
_MOST_OVERRUNS = 8


class Minimiser:
    """Every candidate is tried in a worker, since the failure may be a crash or an endless loop."""

    def __init__(self, reduction: Reduction, workers: Workers) -> None:
        self._reduction, self._workers = reduction, workers
        self._work, self._overruns = 0.0, 0

    def replay(self, suspect: Counterexample) -> Counterexample | None:
        """What really goes wrong on an instance, trying the suspect's own witnesses first."""
        self._best = suspect
        return self._try(_given(suspect))

    def minimise(self, found: Counterexample, shrinking: bool = True) -> Counterexample:
        """The simplest counterexample of the same kind that can be found, its no confirmed."""
        overran = "Overrun" in found.signature
        self._best = found
        try:
            if shrinking and not (overran and found.size <= 4):
                shrink(found.instance, lambda candidate: self._fails(candidate, overran))
        except OutOfBudget:
            pass
        if self._best.kind in ("unsound", "incomplete") or (overran and self._best is not found):
            try:
                again = self._try(_given(self._best), confirm=True)
            except OutOfBudget:
                again = None
            return again or (found if overran else self._best)
        return self._best

    def _fails(self, candidate: Problem, overran: bool) -> bool:
        if self._work > _TOTAL_WORK or self._overruns >= _MOST_OVERRUNS:
            raise OutOfBudget
        found = self._try(
            Given(Packed.of(candidate)),
            shrinking=True,
            call_limit=_SHORT_CALL_LIMIT if overran else None,
        )
        if found is None:
            return False
        self._overruns += "Overrun" in found.signature
        if (found.kind, found.signature) != (self._best.kind, self._best.signature):
            return False
        self._best = found
        return True

    def _try(self, case: Given, **options: Any) -> Counterexample | None:
        witnesses = MANY_WITNESSES if self._best.kind not in ("unsound", "incomplete") else 1
        batch = Batch(case, "shrink", witnesses, _WORK_EACH, **options)
        [outcome] = self._workers.map([batch], traced="crash" in self._best.signature)
        result = as_result(self._reduction, outcome)
        self._work += result.tally.work
        if result.counterexample is None:
            return None
        return Counterexample.unpack(self._reduction, result.counterexample)


def _given(found: Counterexample) -> Given:
    return Given(Packed.of(found.instance), (found.witness, found.target_witness))
