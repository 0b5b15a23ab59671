"""What must be shown, built by running a reduction's own code on unknowns, without a solver."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

from reductions.catalog.chain import objects_of
from reductions.catalog.reduction import Reduction, require_plain
from reductions.instances.errors import InputError, NotAWitness, TooLarge, UnknownValueError
from reductions.instances.fields.kind import Context
from reductions.instances.limits import within
from reductions.instances.logic import Truth, all_of, any_of, not_
from reductions.instances.logic.circuit import Circuit, Inequality
from reductions.instances.logic.values import Bit
from reductions.instances.logic.watching import watching
from reductions.instances.modelling import verdict_on
from reductions.instances.problem import Problem, as_declared, context_of, fields_of, layout
from reductions.instances.reading.attempts import on_unknowns, own_copy
from reductions.instances.reading.merging import Either, merged
from reductions.runtime.tracebacks import user_frames, user_line
from reductions.solvers.budget import OutOfBudget

DIRECTIONS = ("forward", "backward")
LARGEST_SIZE = 500
_MOST_SEPARATE_SUMS = 3
_MOST_GATES = 6_000_000


@dataclass(frozen=True)
class Scope:
    size: int
    k: int | None = None
    """Fixes the bound. By default it is unknown too, except that a number of colours is 3."""
    sets: int | None = None
    """The most sets that a set system has; by default, its size."""


@dataclass
class Mapping:
    """An unknown witness, and what a map makes of it."""

    witness: Any
    fits: Truth
    """The witness has the right shape."""
    is_witness: Truth
    mapped: Any
    goal: Truth


@dataclass
class Claim:
    """For every instance in the domain and every witness, the map gives a witness."""

    direction: str
    circuit: Circuit
    instance: Problem
    image: Problem
    valid: Truth
    in_domain: Truth
    """The instance is valid, and meets the precondition."""
    well_built: Truth
    """The constructed instance is valid."""
    mappings: list[Mapping]
    """One for each form of image, and of witness, such as each number of clauses; longest first."""

    @property
    def scope_text(self) -> str:
        fields, context = fields_of(self.instance), context_of(self.instance)
        return ", ".join(kind.unknown_scope(name, value, context) for name, kind, value in fields)

    def violations(self) -> list[list[Truth]]:
        """The claim holds iff none of these can hold, given the circuit's facts."""
        questions = [
            [self.in_domain, mapping.is_witness, failure]
            for mapping in self.mappings
            for failure in self._failures(mapping)
        ]
        if self.direction == "forward":
            questions.insert(0, [self.in_domain, not_(self.well_built)])
        return [question for question in questions if not any(x is False for x in question)]

    def _failures(self, mapping: Mapping) -> list[Truth]:
        """A part of the goal that is also a premise needs no question.

        Each sum in the goal gets one to itself, since counting is best left to CP-SAT.
        """
        if mapping.goal is False:
            return [True]
        assumed = {*self._conjuncts(self.in_domain), *self._conjuncts(mapping.is_witness)}
        goals = [x for x in self._conjuncts(mapping.goal) if x not in assumed]
        sums = [x for x in goals if isinstance(self.circuit.gates[abs(x)], Inequality)]
        groups = [goals]
        if len(sums) <= _MOST_SEPARATE_SUMS:
            groups = [[x for x in goals if x not in sums], *([x] for x in sums)]
        return [not_(all_of(Bit(self.circuit, x) for x in group)) for group in groups]

    def _conjuncts(self, truth: Truth) -> list[int]:
        conjuncts, literals = [], [truth.literal] if isinstance(truth, Bit) else []
        for literal in literals:
            gate = self.circuit.gates[abs(literal)]
            if literal > 0 and isinstance(gate, frozenset):
                literals += sorted(gate, key=abs)
            else:
                conjuncts.append(literal)
        return conjuncts


class CannotProve(InputError):
    """The code does not run on unknown values."""


class Unreadable(CannotProve):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(
            f"{name} cannot be read, so it cannot be proved at this size.\n{cause}\n"
            "At a smaller size its instances may be listed. "
            "'reductions verify --exhaustive N' checks every small instance, with any Python."
        )
        self.cause = cause

    def __reduce__(self) -> tuple[Any, ...]:
        return CannotProve, self.args


def claim(
    reduction: Reduction,
    scope: Scope,
    direction: str,
    tick: Callable[[int], None] | None = None,
    only: Problem | None = None,
    most_read: float = inf,
) -> Claim:
    """The same arguments always give the same circuit.

    ``only`` takes the place of the unknown instance. Past ``most_read`` gates, a circuit for which
    code had to be read counts as unreadable.
    """
    _check_request(reduction, scope)

    def watch(work: int) -> None:
        within(len(circuit.gates), _MOST_GATES, "gates in the formula for this size")
        if circuit.was_read and len(circuit.gates) > most_read:
            circuit.refuse("the formula grows too large")
        if tick:
            tick(work)

    circuit = Circuit(watch)
    with _on_unknowns(reduction, circuit):
        instance = only or _unknown_instance(reduction.source, circuit, scope)
        valid = _take_obligations(circuit)
        run = partial(on_unknowns, circuit, objects_of(reduction)[1:])
        accepted = run(reduction.accepts, lambda: [instance], as_truth=True)
        # A precondition that raises an error excludes nothing: the error is a violation.
        in_domain = all_of([valid, any_of([accepted, not_(all_of(circuit.obligations))])])
        image = run(reduction.construct, lambda: [instance])
        cases = image.cases if type(image) is Either else [(image, True)]
        if not all(issubclass(type(x), reduction.target) for x, _ in cases):
            raise TypeError(f"construct did not return an instance of {reduction.target.__name__}")
        cases = [(as_declared(reduction.target, x), case) for x, case in reversed(cases)]
        image, well_built, mappings = merged(cases), _take_obligations(circuit), []

        def convert(witness: Any) -> Any:
            return run(getattr(reduction, direction), lambda: [instance, own_copy(witness)])

        for built, case in cases:
            start, end = (instance, built) if direction == "forward" else (built, instance)
            for make in start.witness_shape.exact_unknowns():
                mappings.append(_mapping(make, start, end, convert, circuit, case))
    return Claim(direction, circuit, instance, image, valid, in_domain, well_built, mappings)


def _mapping(
    make: Callable[[Circuit], Any],
    start: Problem,
    end: Problem,
    convert: Callable[[Any], Any],
    circuit: Circuit,
    applies: Truth,
) -> Mapping:
    # A witness's facts are premises of its own questions only: there may be no witness at all.
    instance_facts, circuit.facts = circuit.facts, []
    witness = make(circuit)
    fits, circuit.facts = all_of([applies, *circuit.facts]), instance_facts
    is_witness = all_of([fits, verdict_on(start, witness, circuit), _take_obligations(circuit)])
    try:
        mapped = end.witness_shape.clean(convert(witness))
        goal = verdict_on(end, mapped, circuit)
    except NotAWitness:
        mapped, goal = None, False
    return Mapping(witness, fits, is_witness, mapped, all_of([_take_obligations(circuit), goal]))


def _check_request(reduction: Reduction, scope: Scope) -> None:
    require_plain(reduction, "certified")
    if missing := [name for name in DIRECTIONS if not reduction.defines(name)]:
        raise CannotProve(
            f"a proof needs both maps, and {reduction.name} has no {missing[0]} map. "
            "'reductions verify --exhaustive N' needs neither."
        )
    if scope.size < 0 or (scope.sets or 0) < 0:
        raise InputError("a size must not be negative")
    within(max(scope.size, scope.sets or 0), LARGEST_SIZE, "as the size of a proof")
    if scope.k is not None and not layout(reduction.source).parameter:
        raise InputError(f"{reduction.source.problem_name} has no bound for -k to set")


def _unknown_instance(problem: type[Problem], circuit: Circuit, scope: Scope) -> Problem:
    fields, context = layout(problem), Context()
    for name, kind in fields.kinds.items():
        if name == fields.parameter and scope.k is not None:
            value = scope.k
        else:
            value = kind.unknown(circuit, scope.size, context, scope.sets)
        context.add(name, kind, kind.clean(value, context))
    return problem(*context.values())


def _take_obligations(circuit: Circuit) -> Truth:
    obligations, circuit.obligations = circuit.obligations, []
    return all_of(obligations)


@contextmanager
def _on_unknowns(reduction: Reduction, circuit: Circuit) -> Iterator[None]:
    try:
        with watching(circuit, *objects_of(reduction)[1:]):
            yield
    except (OutOfBudget, TooLarge):
        raise
    except (Exception, SystemExit) as caught:
        if isinstance(caught, InputError) and not user_frames(caught):
            raise
        error = circuit.misuse or caught
        kind = "" if isinstance(error, UnknownValueError) else f"{type(error).__name__}: "
        raise Unreadable(reduction.name, f"In {user_line(error)}: {kind}{error}") from None
