"""Call a reduction's own methods, and turn whatever goes wrong in them into a counterexample."""

from itertools import zip_longest
from math import inf
from random import Random
from typing import Any

from reductions.catalog.claim import GaveUp, GivenUp, Inapplicable, Misuse
from reductions.catalog.reduction import Reduction, as_target
from reductions.instances import plain
from reductions.instances.errors import InputError, NotAWitness, TooLarge
from reductions.instances.modelling import passes
from reductions.instances.problem import Problem, as_declared, length_of, text_of
from reductions.round_trips.counterexample import Counterexample
from reductions.runtime.guard import Overrun
from reductions.runtime.tracebacks import user_traceback
from reductions.search.examiner import LARGE_LENGTH, Batch, Examiner, Found
from reductions.search.settings import Settings
from reductions.solvers.budget import OutOfBudget


class Caller(Examiner):
    """Each method may raise `Found`."""

    def __init__(self, reduction: Reduction, settings: Settings, batch: Batch) -> None:
        super().__init__(lambda: reduction, reduction.source, settings, batch)
        self.reduction = reduction
        self.is_choosy = reduction.defines("accepts")

    def hypothesis(self, instance: Problem) -> bool:
        if not self.is_choosy:
            return True
        self._about(instance)
        accepted = self._own("accepts", instance)
        if accepted is None:
            raise _error(instance, "accepts", "accepts returned None, not True or False")
        return bool(accepted)

    @property
    def has_own_random(self) -> bool:
        return self.reduction.defines("random") or super().has_own_random

    def rehearse(self, instance: Problem) -> bool:
        self.solver.budget.spend(100 + 10 * length_of(instance))
        return self.accepts(instance) and self.construct(instance) is not None

    def own_random(self, size: int, rng: Random, density: float) -> Problem | None:
        if not self.reduction.defines("random"):
            drawn = super().own_random(size, rng, density)
        else:
            drawn = self.reduction.random(size, rng)
        if drawn is not None and not isinstance(drawn, self.problem):
            raise InputError(f"random must return an instance of {self.problem.__name__}, or None")
        return drawn and as_declared(self.problem, drawn)

    def construct(self, instance: Problem) -> Problem:
        image: Problem = self._own("construct", instance)
        if (target := as_target(self.reduction, image)) is None:
            expected = self.reduction.target.__name__
            message = f"construct returned {image!r:.80}, not an instance of {expected}"
            raise _error(instance, "construct", message)
        return target

    def inspect(self, instance: Problem, image: Problem) -> None:
        again = self.construct(instance)
        if again != image:
            texts = (text_of(target).split() for target in (image, again))
            first, second = next(
                (x for x in zip_longest(*texts) if x[0] != x[1]), ("one", "another")
            )
            message = (
                "construct is not deterministic: two calls on this instance gave different targets "
                f"(first {first}, then {second}). Even the names of new vertices must be the same"
            )
            raise _error(instance, "determinism", message)
        if excess := self.reduction.excess(instance, image):
            raise _error(instance, "overhead", f"the declared overhead is wrong: {excess}")

    def map_witness(
        self, kind: str, instance: Problem, start: Problem, end: Problem, witness: Any
    ) -> Any:
        result = None
        try:
            try:
                # The map gets a copy, which it is free to change.
                result = self._own(kind, instance, start.witness_shape.clean(witness))
                mapped = self.guard.call(end.witness_shape.clean, result)
            except NotAWitness as error:
                raise _bad_map(kind, instance, _shown(result), f": {error}") from None
            except (TypeError, ValueError, LookupError, Overrun) as error:
                raise _error(
                    instance, kind, f"{kind} returned a malformed result: {error}"
                ) from None
            if not passes(end, mapped):
                raise _bad_map(kind, instance, end.witness_shape.text(mapped), "")
        except Found as found:
            side = "witness" if kind == "forward" else "target_witness"
            setattr(found.finding, side, witness)
            raise
        return mapped

    def _own(self, method: str, instance: Problem, *arguments: Any) -> Any:
        try:
            return self.call(
                instance, method, getattr(self.reduction, method), instance, *arguments
            )
        except (OutOfBudget, Misuse):
            raise
        except (Inapplicable, GaveUp):
            if method == "accepts":
                return False
            message = f"{method} called assume or give_up, which are for steps; use accepts"
            raise _error(instance, f"{method} left", message) from None
        except TooLarge as error:
            if self.batch.work < inf:  # The search made this instance up.
                raise GivenUp(str(error)) from None
            raise
        except (Exception, SystemExit, Overrun) as error:
            if isinstance(error, NotAWitness) and arguments:
                raise  # A step of a chain gave something that the next cannot take.
            cause = (
                f"gave {error}" if isinstance(error, Overrun) else f"raised {type(error).__name__}"
            )
            exhausted = isinstance(error, Overrun | MemoryError)
            if exhausted and (self.is_outlandish(instance) or length_of(instance) > LARGE_LENGTH):
                raise GivenUp(f"{method} {cause}") from None
            found = _error(instance, f"{method} {type(error).__name__}", f"{method} {cause}")
            found.finding.traceback, found.finding.exhausted = user_traceback(error), exhausted
            raise found from None


def _bad_map(kind: str, instance: Problem, mapped: str | None, reason: str) -> Found:
    start, end = ("source", "target") if kind == "forward" else ("target", "source")
    message = f"the {kind} map turns a {start} witness into something that is no {end} witness"
    return Found(Counterexample(kind, f"{message}{reason}.", instance, mapped=mapped))


def _shown(result: Any) -> str | None:
    return None if result is None else plain.text(result)


def _error(instance: Problem, signature: str, message: str) -> Found:
    return Found(Counterexample("error", f"{message}.", instance, signature=signature))
