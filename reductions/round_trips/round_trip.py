"""One instance through a reduction: solve both sides, compare, and check the maps."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from math import inf
from random import Random
from time import thread_time
from typing import Any, NoReturn

from reductions.catalog.reduction import Reduction
from reductions.instances import plain
from reductions.instances.errors import InputError, NotAWitness, TooLarge, UnknownValueError
from reductions.instances.memory import collector_paused
from reductions.instances.problem import (
    Problem,
    as_declared,
    context_of,
    restore_definition,
    text_of,
)
from reductions.round_trips.counterexample import Counterexample, Kind
from reductions.runtime.guard import Overrun, Watchdog
from reductions.runtime.tracebacks import user_frames, user_line, user_traceback
from reductions.search.witnesses import Witnesses, gather
from reductions.solvers.budget import OutOfBudget
from reductions.solvers.decide import Solver, insist_on_agreement
from reductions.solvers.opinions import Definitions, corroborate
from reductions.solvers.run import ORTOOLS, PYSAT
from reductions.solvers.solution import Solution, SolverFault

_HUGE_NUMBER = 1 << 20
_FIRST_OPINIONS = 60_000
_OPINIONS_PER_WORK = 3


class Found(Exception):
    """Carries a counterexample out of the checks."""

    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


@dataclass(slots=True)
class Trip:
    source: Solution | None = None
    target: Solution | None = None
    forward: int = 0
    """How many source witnesses were mapped forward and checked."""
    backward: int = 0
    all_witnesses: bool = False
    """Those were all the witnesses that there are, on each side that has a map."""
    construct_seconds: float = 0
    finished: bool = False
    counterexample: Counterexample | None = None

    @property
    def answer(self) -> str:
        """The answer that both sides have, or "unknown"."""
        if (
            self.finished
            and self.source
            and self.target
            and self.source.answer == self.target.answer
        ):
            return self.source.answer
        return "unknown"

    @property
    def independent(self) -> bool:
        """Both sides are a no, and one of them by the definition or by checked steps."""
        sides = (self.source, self.target)
        return self.answer == "no" and any(side and side.is_independent_no for side in sides)

    @property
    def decided_by(self) -> str:
        """ "tuned" if a tuned method took part, and otherwise the libraries."""
        sides = [side for side in (self.source, self.target) if side]
        if any(side.tuned for side in sides):
            return "tuned"
        engines = {side.engine for side in sides if " map" not in side.engine}
        return engines.pop() if engines in ({PYSAT}, {ORTOOLS}) else "both"


@dataclass
class Checker:
    reduction: Reduction
    solver: Solver
    watchdog: Watchdog
    witnesses: int = 1
    """The most witnesses to check on each side."""
    work: float | None = None
    """The most work to put into deciding each side."""
    confirm: bool = False
    rng: Random = field(default_factory=lambda: Random(0))
    announce: Callable[[Problem, str], None] | None = None
    """Told before each call into the reduction, so that a crash can be traced to its instance."""
    plain_work: float = 0
    """Until this is used up, each side is decided from its definition, by a library of its own."""
    tries_maps: bool = True
    """When the answers differ, see whether a map shows the no to be wrong."""

    def __post_init__(self) -> None:
        self._definitions = Definitions(self.solver.engine, self.solver.budget.deadline)
        self._libraries = [PYSAT, ORTOOLS]
        self._maps = {name: self.reduction.defines(name) for name in ("forward", "backward")}
        self._has_precondition = self.reduction.defines("accepts")

    def accepts(self, instance: Problem) -> bool:
        """May raise `Found`."""
        if not self._has_precondition:
            return True
        accepted = self._call("accepts", instance)
        if accepted is None:
            raise _error(instance, "accepts", "accepts returned None, not True or False")
        return bool(accepted)

    def construct(self, instance: Problem) -> Problem:
        """May raise `Found`."""
        image: Problem = self._call("construct", instance)
        if not isinstance(image, self.reduction.target):
            expected = self.reduction.target.__name__
            message = f"construct returned {image!r:.80}, not an instance of {expected}"
            raise _error(instance, "construct", message)
        restore_definition(self.reduction.source)
        return as_declared(self.reduction.target, image)

    def swap_libraries(self) -> None:
        self._libraries.reverse()

    def _side(self, instance: Problem, side: int, known: Solution | None) -> Solution:
        plain = None
        if self._definitions.spent < self.plain_work:
            plain = self._definitions.decide(instance, self._libraries[side], inf)
        if plain and known:
            insist_on_agreement(known, plain)
        return plain or known or self.decide(instance)

    def _seek_independence(self, noes: Sequence[Solution]) -> None:
        if any(no.is_independent_no for no in noes):
            return
        if self.confirm:
            corroborate(noes, self.solver)
            return
        allowance = (
            self.plain_work + _FIRST_OPINIONS + _OPINIONS_PER_WORK * self.solver.budget.spent
        )
        for no in noes:
            if other := self._definitions.decide(no.instance, PYSAT, allowance):
                insist_on_agreement(no, other)
                no.corroborated = True
                return

    def compare(self, source: Solution, target: Solution) -> None:
        if {source.answer, target.answer} != {"yes", "no"}:
            return
        instance, unsound = source.instance, source.answer == "no"
        yes, no = (target, source) if unsound else (source, target)
        direction: Kind = "backward" if unsound else "forward"
        if self.tries_maps and self._maps[direction]:
            with suppress(Found):
                self.map_witness(direction, instance, yes.instance, no.instance, yes.witness)
                message = f"the {direction} map gives a witness, against a no ({no.evidence})"
                raise SolverFault(message, no.instance)
        if self.confirm:
            corroborate([no], self.solver)
        message = (
            f"the source instance is a {source.answer}, "
            f"but the constructed instance is a {target.answer}."
        )
        kind: Kind = "unsound" if unsound else "incomplete"
        witnesses = {"witness": source.witness, "target_witness": target.witness}
        raise Found(Counterexample(kind, message, instance, evidence=no.evidence, **witnesses))

    def decide(self, instance: Problem) -> Solution:
        if self.work is None:
            return self.solver.decide(instance, self.confirm)
        with self.solver.budget.limited(work=self.work):
            return self.solver.decide(instance, self.confirm)

    def run(
        self,
        instance: Problem,
        source: Solution | None = None,
        thorough: bool = True,
        given: Sequence[Any] = (None, None),
    ) -> Trip:
        """A thorough trip also constructs twice, and checks the declared overhead.

        ``source`` is the instance's solution if that is known, and ``given`` a witness to try on
        each side.
        """
        trip = Trip(source)
        try:
            self._travel(trip, instance, thorough, given)
            trip.finished = True
        except OutOfBudget:
            pass
        except Found as found:
            trip.counterexample = found.counterexample
        except (SolverFault, InputError):
            raise
        except (Exception, SystemExit, Overrun) as error:
            if not self.excuses(error, instance):
                blame_definition(error, instance)
        if trip.counterexample and trip.target:
            trip.counterexample.target = trip.target.instance
        return trip

    def excuses(self, error: BaseException, instance: Problem) -> bool:
        """A verifier that counts up to a huge number is slow: no fault of the reduction."""
        huge = any(abs(number) > _HUGE_NUMBER for number in context_of(instance).numbers)
        if huge and isinstance(error, Overrun):
            self.solver.budget.spent += 1e6 * self.watchdog.call_limit
        return huge and isinstance(error, Overrun | OverflowError | MemoryError)

    def _travel(self, trip: Trip, instance: Problem, thorough: bool, given: Sequence[Any]) -> None:
        # One full collection in a small stage would look like exponential growth.
        with collector_paused():
            started = thread_time()
            image = self.construct(instance)
            trip.construct_seconds = thread_time() - started
        if thorough:
            self._inspect(instance, image)
        if self.announce:
            self.announce(instance, "a verifier")
        source = trip.source = self._side(instance, 0, trip.source)
        target = trip.target = self._side(image, 1, None)
        for side, witness in zip((source, target), given, strict=True):
            if side.answer == "no" and _is_witness(side.instance, witness):
                raise SolverFault(
                    "the witness that was given is valid, against a no", side.instance
                )
        self.compare(source, target)
        if source.answer == "no" == target.answer:
            self._seek_independence((source, target))
            if self.witnesses == 1:
                return
        sources, targets = self._gather(source, given[0]), self._gather(target, given[1])
        trip.all_witnesses = True
        if self._maps["forward"]:
            for witness in sources.found:
                mapped = self.map_witness("forward", instance, instance, image, witness)
                trip.forward += 1
                if target.answer == "unknown":
                    _settle(target, mapped, "forward")
                    targets.found.append(mapped)
            trip.all_witnesses &= sources.complete
        if self._maps["backward"]:
            for witness in targets.found:
                mapped = self.map_witness("backward", instance, image, instance, witness)
                trip.backward += 1
                if source.answer == "unknown":
                    _settle(source, mapped, "backward")
            trip.all_witnesses &= targets.complete
        self.compare(source, target)

    def _inspect(self, instance: Problem, image: Problem) -> None:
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

    def _gather(self, solution: Solution, given: Any) -> Witnesses:
        witnesses = Witnesses([] if solution.witness is None else [solution.witness], False)
        if self.witnesses > 1:
            witnesses = gather(solution, self.witnesses, self.solver, self.rng)
        if _is_witness(solution.instance, given):
            witnesses.found.insert(0, solution.instance.witness_shape.clean(given))
        return witnesses

    def map_witness(
        self, kind: Kind, instance: Problem, start: Problem, end: Problem, witness: Any
    ) -> Any:
        result = None
        try:
            try:
                # The map gets a copy, which it is free to change.
                result = self._call(kind, instance, start.witness_shape.clean(witness))
                mapped = self.watchdog.call(end.witness_shape.clean, result)
            except NotAWitness as error:
                raise _bad_map(kind, instance, _shown(result), f": {error}") from None
            except (TypeError, ValueError, LookupError, Overrun) as error:
                raise _error(
                    instance, kind, f"{kind} returned a malformed result: {error}"
                ) from None
            if not end.verify(mapped):
                raise _bad_map(kind, instance, end.witness_shape.text(mapped), "")
        except Found as found:
            side = "witness" if kind == "forward" else "target_witness"
            setattr(found.counterexample, side, witness)
            raise
        return mapped

    def _call(self, method: str, instance: Problem, *arguments: Any) -> Any:
        if self.announce:
            self.announce(instance, method)
        try:
            return self.watchdog.call(getattr(self.reduction, method), instance, *arguments)
        except (OutOfBudget, TooLarge):
            raise
        except (Exception, SystemExit, Overrun) as error:
            if isinstance(error, NotAWitness) and arguments:
                raise  # A step of a chain gave something that the next cannot take.
            raise _raised(error, instance, method) from None


def blame_definition(error: BaseException, instance: Problem) -> NoReturn:
    """An exception while solving is an error in a problem, and says nothing about a reduction."""
    if isinstance(error, UnknownValueError):
        raise InputError(f"a verifier must use the logic helpers. In {user_line(error)}: {error}")
    if not user_frames(error):
        raise error
    raise InputError(
        f"a problem's definition failed, which says nothing about the reduction\n"
        f"{user_traceback(error)}\nThe source instance was\n{text_of(instance)[:1500]}"
    ) from None


def _is_witness(instance: Problem, given: Any) -> bool:
    with suppress(TypeError):
        return given is not None and bool(instance.is_witness(given))
    return False


def _settle(solution: Solution, witness: Any, direction: str) -> None:
    solution.answer, solution.witness, solution.engine = "yes", witness, f"{direction} map"
    solution.evidence = f"the solver ran out of time; the {direction} map gave a checked witness"


def _bad_map(kind: Kind, instance: Problem, mapped: str | None, reason: str) -> Found:
    start, end = ("source", "target") if kind == "forward" else ("target", "source")
    message = f"the {kind} map turns a {start} witness into something that is no {end} witness"
    return Found(Counterexample(kind, f"{message}{reason}.", instance, mapped=mapped))


def _shown(result: Any) -> str | None:
    return None if result is None else plain.text(result)


def _error(instance: Problem, signature: str, message: str) -> Found:
    return Found(Counterexample("error", f"{message}.", instance, signature=signature))


def _raised(error: BaseException, instance: Problem, where: str) -> Found:
    cause = f"gave {error}" if isinstance(error, Overrun) else f"raised {type(error).__name__}"
    found = _error(instance, f"{where} {type(error).__name__}", f"{where} {cause}")
    found.counterexample.traceback = user_traceback(error)
    return found
