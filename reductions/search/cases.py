"""Where a search's instances come from. Each source is small, picklable and seeded."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from reductions.catalog.claim import GivenUp
from reductions.instances.documents import from_document, witness_from_document
from reductions.instances.errors import InputError
from reductions.instances.formats import parse_graph6
from reductions.instances.generators.exhaustive import completions, instance_spaces
from reductions.instances.problem import (
    Problem,
    context_of,
    layout,
    length_of,
)
from reductions.runtime.guard import Overrun
from reductions.runtime.tracebacks import user_traceback
from reductions.search.examiner import Case, Examiner
from reductions.solvers.budget import OutOfBudget
from reductions.solvers.optimum import optimize
from reductions.solvers.solution import Solution

_DRAWS_PER_INSTANCE = 12
_SHARE_AWAY_FROM_OPTIMUM = 0.15


@dataclass(frozen=True)
class Listed:
    """A slice of one of the spaces that hold all instances of a size."""

    size: int
    limit: int
    space: int
    start: int
    stop: int

    def generate(self, examiner: Examiner, rng: Random) -> Iterator[Case]:
        space = instance_spaces(examiner.problem, self.size, self.limit)[self.space]
        return map(Case, space.take(self.start, self.stop, rng))


@dataclass(frozen=True)
class Streamed:
    """Numbered lines of graph6, each with every bound."""

    origin: str
    lines: tuple[tuple[int, bytes], ...]

    def generate(self, examiner: Examiner, rng: Random) -> Iterator[Case]:
        for number, line in self.lines:
            try:
                graph = parse_graph6(line)
            except InputError as error:
                raise InputError(f"{self.origin}, line {number}: {error}") from None
            yield from map(Case, completions(examiner.problem, graph, rng))


@dataclass(frozen=True)
class Stored:
    """An instance's document, which may hold a witness and a counterexample's account."""

    document: dict[str, Any]
    target: type[Problem] | None = None

    def generate(self, examiner: Examiner, rng: Random) -> Iterator[Case]:
        instance = from_document(examiner.problem, self.document)
        account, other = self.document.get("counterexample"), None
        stored = account.get("target") if isinstance(account, dict) else None
        if self.target and isinstance(stored, dict):
            with suppress(
                Exception
            ):  # A target that holds the user's own objects is only described.
                other = witness_from_document(from_document(self.target, stored), stored)
        yield Case(instance, given=(witness_from_document(instance, self.document), other))


@dataclass(frozen=True)
class Given:
    """One instance, with a witness to try on each side."""

    instance: Problem
    witnesses: tuple[Any, Any] = (None, None)

    def generate(self, examiner: Examiner, rng: Random) -> Iterator[Case]:
        yield Case(self.instance, given=self.witnesses)


@dataclass(frozen=True)
class Steered:
    """Random instances, about half of them yes and half no, near the boundary between the two."""

    size: int
    count: int
    wanted: str | None = None
    """Look for this answer alone."""
    densest: float = 1

    def generate(self, examiner: Examiner, rng: Random) -> Iterator[Case]:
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
            instance = _drawn(examiner, self.size, rng, density * self.densest)
            for solution in _solved(instance, examiner, rng) if instance else ():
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


def _drawn(examiner: Examiner, size: int, rng: Random, density: float) -> Problem | None:
    try:
        return examiner.draw(size, rng, density)
    except (InputError, OutOfBudget, MemoryError):
        raise
    except (Exception, Overrun) as error:
        raise InputError(
            f"no instance of size {size} could be made:\n{user_traceback(error)}"
        ) from None


def _solved(instance: Problem, examiner: Examiner, rng: Random) -> list[Solution]:
    with suppress(GivenUp):
        if examiner.steers:
            with examiner.blaming_the_definition(instance):
                return _solved_near_boundary(instance, examiner, rng)
        if examiner.accepts(instance):
            return [Solution(instance, "unknown", "it was not asked", "presolve", 0)]
    return []


def _solved_near_boundary(instance: Problem, examiner: Examiner, rng: Random) -> list[Solution]:
    """The instance at its optimum and just past it, or with a bound that the precondition takes."""
    solver, fields = examiner.solver, layout(type(instance))
    solver.budget.spend(100 + 5 * length_of(instance))
    if fields.bound is None or fields.bound_name is None or fields.bound.fixed is not None:
        return [examiner.decide(instance)] if examiner.accepts(instance) else []
    name, bounds = fields.bound_name, fields.bound.tested(context_of(instance))
    if examiner.accepts(instance):
        if rng.random() < _SHARE_AWAY_FROM_OPTIMUM:
            return [examiner.decide(instance)]
        with solver.budget.limited(work=examiner.batch.work_each):
            best = optimize(instance, solver, confirm=False, least=bounds.start)
        near = [x for x in (best.at, best.past) if x and getattr(x.instance, name) in bounds]
        return [solution for solution in near if examiner.accepts(solution.instance)]
    for bound in rng.sample(bounds[:64], len(bounds[:64])):
        if examiner.accepts(other := instance.replace(**{name: bound})):
            return [examiner.decide(other)]
    return []
