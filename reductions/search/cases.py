"""Where a search's instances come from. Each source is small, picklable and seeded."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from random import Random
from typing import Any, NamedTuple, Protocol

from reductions.instances.documents import from_document, witness_from_document
from reductions.instances.errors import InputError
from reductions.instances.formats import parse_graph6
from reductions.instances.generators.exhaustive import completions, instance_spaces
from reductions.instances.generators.random_instances import random_instance
from reductions.instances.problem import (
    Problem,
    as_declared,
    context_of,
    differ_only_in_bound,
    layout,
    length_of,
)
from reductions.round_trips.counterexample import Packed
from reductions.round_trips.round_trip import Checker, Found, blame_definition
from reductions.runtime.guard import Overrun
from reductions.runtime.tracebacks import user_traceback
from reductions.solvers.budget import OutOfBudget
from reductions.solvers.opinions import looseness
from reductions.solvers.optimum import optimize
from reductions.solvers.solution import Solution, SolverFault

_DRAWS_PER_INSTANCE = 12
_SHARE_AWAY_FROM_OPTIMUM = 0.15


class Case(NamedTuple):
    instance: Problem
    solution: Solution | None = None
    given: tuple[Any, Any] = (None, None)


class Cases(Protocol):
    def generate(self, checker: Checker, rng: Random) -> Iterator[Case]: ...


@dataclass(frozen=True)
class Listed:
    """A slice of one of the spaces that hold all instances of a size."""

    size: int
    limit: int
    space: int
    start: int
    stop: int

    def generate(self, checker: Checker, rng: Random) -> Iterator[Case]:
        space = instance_spaces(checker.reduction.source, self.size, self.limit)[self.space]
        return map(Case, space.take(self.start, self.stop, rng))


@dataclass(frozen=True)
class Streamed:
    """Numbered lines of graph6, each with every bound."""

    origin: str
    lines: tuple[tuple[int, bytes], ...]

    def generate(self, checker: Checker, rng: Random) -> Iterator[Case]:
        for number, line in self.lines:
            try:
                graph = parse_graph6(line)
            except InputError as error:
                raise InputError(f"{self.origin}, line {number}: {error}") from None
            yield from map(Case, completions(checker.reduction.source, graph, rng))


@dataclass(frozen=True)
class Stored:
    """An instance's document, which may hold a witness and a counterexample's account."""

    document: dict[str, Any]

    def generate(self, checker: Checker, rng: Random) -> Iterator[Case]:
        instance = from_document(checker.reduction.source, self.document)
        yield Case(
            instance, given=given_witnesses(checker.reduction.target, instance, self.document)
        )


@dataclass(frozen=True)
class Given:
    """One instance, with a witness to try on each side."""

    instance: Packed
    witnesses: tuple[Any, Any] = (None, None)

    def generate(self, checker: Checker, rng: Random) -> Iterator[Case]:
        yield Case(self.instance.unpack(checker.reduction.source), given=self.witnesses)


def given_witnesses(target: type[Problem], instance: Problem, document: Any) -> tuple[Any, Any]:
    """The witnesses, for the source and for the target, that a stored counterexample holds."""
    account = document.get("counterexample")
    stored = account.get("target") if isinstance(account, dict) else None
    other = None
    if isinstance(stored, dict) and stored.get("problem") == target.problem_name:
        with suppress(Exception):  # A target that holds the user's own objects is only described.
            other = witness_from_document(from_document(target, stored), stored)
    return witness_from_document(instance, document), other


@dataclass(frozen=True)
class Steered:
    """Random instances, about half of them yes and half no, near the boundary between the two."""

    size: int
    count: int
    wanted: str | None = None
    """Look for this answer alone."""
    densest: float = 1

    def generate(self, checker: Checker, rng: Random) -> Iterator[Case]:
        half = (self.count + 1) // 2
        room = {self.wanted: self.count} if self.wanted else {"yes": half, "no": half}
        seen_at: dict[str | None, list[float]] = {"yes": [], "no": [], "unknown": []}
        spare: list[Case] = []
        left = self.count
        for _ in range(_DRAWS_PER_INSTANCE * self.count):
            # Mostly go back to a density that gave the scarcer answer.
            promising = seen_at[max(room, key=room.__getitem__)]
            density = rng.random()
            if promising and rng.random() < 0.7:
                density = min(1, max(0, rng.gauss(rng.choice(promising), 0.15)))
            instance = _drawn(checker, self.size, rng, density * self.densest)
            near = partial(_solved_near_boundary, checker=checker, rng=rng)
            for solution in _solved(near, instance, checker) if instance else ():
                answer, case = solution.answer, Case(solution.instance, solution)
                seen_at[answer].append(density)
                if room.get(answer, answer == "unknown"):
                    if answer in room:
                        room[answer] -= 1
                    yield case
                    if not (left := left - 1):
                        return
                elif len(spare) < left and not self.wanted:
                    spare.append(case)
        yield from spare[:left]


def _drawn(checker: Checker, size: int, rng: Random, density: float) -> Problem | None:
    reduction = checker.reduction
    try:
        if reduction.defines("random"):
            drawn = checker.watchdog.call(reduction.random, size, rng)
        else:
            drawn = checker.watchdog.call(random_instance, reduction.source, size, rng, density)
    except (InputError, OutOfBudget):
        raise
    except (Exception, Overrun) as error:
        raise InputError(
            f"no instance of size {size} could be made:\n{user_traceback(error)}"
        ) from None
    if drawn is not None and not isinstance(drawn, reduction.source):
        raise InputError(f"random must return an instance of {reduction.source.__name__}, or None")
    return drawn and as_declared(reduction.source, drawn)


def from_the_boundary(cases: Iterable[Case], checker: Checker) -> Iterator[Case | None]:
    """The cases with their sources decided, and None for each that the precondition rules out.

    Of those that differ only in their bound, the loosest no comes first, since it covers the other
    noes; then the tightest yes, whose witness does for the rest.
    """
    group: list[Case] = []
    for case in chain(cases, [None]):
        if group and not (case and differ_only_in_bound(group[0].instance, case.instance)):
            checker.swap_libraries()
            yield from group if len(group) == 1 else _in_order(group, checker)
            group = []
        if case and case.solution:
            yield case
        elif case and checker.accepts(case.instance):
            group.append(case)
        elif case:
            yield None


def _in_order(group: list[Case], checker: Checker) -> list[Case]:
    solved = []
    for case in group:
        found = _solved(lambda instance: [checker.decide(instance)], case.instance, checker)
        solved.append(Case(case.instance, found[0] if found else None))

    def place(case: Case) -> tuple[bool, int]:
        is_no = bool(case.solution and case.solution.answer == "no")
        return not is_no, looseness(case.instance) * (-1 if is_no else 1)

    return sorted(solved, key=place)


def _solved(
    solve: Callable[[Problem], list[Solution]], instance: Problem, checker: Checker
) -> list[Solution]:
    if checker.announce:
        checker.announce(instance, "a verifier")
    try:
        return solve(instance)
    except (Found, OutOfBudget, SolverFault, InputError):
        raise
    except (Exception, SystemExit, Overrun) as error:
        if checker.excuses(error, instance):
            return []
        blame_definition(error, instance)


def _solved_near_boundary(instance: Problem, checker: Checker, rng: Random) -> list[Solution]:
    """The instance at its optimum and just past it, or with a bound that the precondition takes."""
    solver, fields = checker.solver, layout(type(instance))
    solver.budget.spend(100 + 5 * length_of(instance))
    if fields.bound is None or fields.bound_name is None or fields.bound.fixed is not None:
        return [checker.decide(instance)] if checker.accepts(instance) else []
    name, bounds = fields.bound_name, fields.bound.tested(context_of(instance))
    if checker.accepts(instance):
        if rng.random() < _SHARE_AWAY_FROM_OPTIMUM:
            return [checker.decide(instance)]
        with solver.budget.limited(work=checker.work):
            best = optimize(instance, solver, confirm=False, least=bounds.start)
        near = [x for x in (best.at, best.past) if x and getattr(x.instance, name) in bounds]
        return [solution for solution in near if checker.accepts(solution.instance)]
    for bound in rng.sample(bounds[:64], len(bounds[:64])):
        if checker.accepts(other := instance.replace(**{name: bound})):
            return [checker.decide(other)]
    return []
