"""Compare what was read with runs of the real code, and show that the premises can hold."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.extraction.unknowns import concrete
from reductions.first_order.worlds import World
from reductions.instances.errors import InputError, Interrupted, InvalidInstance
from reductions.instances.generators.exhaustive import instance_spaces
from reductions.instances.generators.random_instances import from_fields
from reductions.instances.problem import (
    Problem,
    as_declared,
    identity_of,
    layout,
    length_of,
    size_of,
    text_of,
    values_of,
)
from reductions.solvers.budget import Budget
from reductions.solvers.decide import Solver
from reductions.solvers.run import PYSAT
from reductions.theorems.obligations import Candidate, Reading
from reductions.theorems.statements import Direction, Statement
from reductions.theorems.theorem import Obstacle

_LISTED_SIZES, _PER_SIZE, _LISTED = range(4), 3, 60
_RANDOM_SIZES = [*range(2, 7)] * 12 + [*range(7, 25)] * 2
_ENOUGH_YES, _NEIGHBOURS = 2, 2


@dataclass
class Comparison:
    reading: Reading
    accepts: Callable[[Problem], Any]
    budget: Budget
    rng: Random
    instances: int = 0
    witnessed: dict[str, int] = field(default_factory=dict)
    """For each candidate, on how many instances a real witness met all of its premises."""

    def run(self, compare: Callable[[Problem], None], labels: list[str]) -> None:
        """Compare the smallest instances, then others until each candidate is witnessed."""
        self.witnessed, problem = dict.fromkeys(labels, 0), self.reading.instance.kind
        for instance in _smallest(problem, self.rng):
            self._on(instance, compare)
        for size in _RANDOM_SIZES:
            if min(self.witnessed.values(), default=self.instances) < _ENOUGH_YES:
                self._on(from_fields(problem, size, self.rng, self.rng.random() ** 2), compare)
        if not min(self.witnessed.values(), default=self.instances):
            raise Obstacle(
                "No yes-instance was found that meets the premises, so a proof may be vacuous"
            )

    def _on(self, instance: Problem | None, compare: Callable[[Problem], None]) -> None:
        if instance is None:
            return
        try:
            world = self.world(instance)
            self._insist_met(world, None)
            is_read = all(world.value(truth, {}) for truth in self.reading.domain)
            self.insist(is_read == bool(self.accepts(instance)), "precondition", instance)
            if is_read:
                self.instances += 1
                compare(instance)
        except (Interrupted, MemoryError, Obstacle):
            raise
        except (Exception, SystemExit) as error:
            shown = "; ".join(text_of(instance).splitlines())
            raise Obstacle(f"{type(error).__name__} is raised on {shown}") from None

    def world(self, instance: Problem, *others: Problem, **known: Any) -> World:
        reach = 2 + size_of(instance) + max(map(size_of, others), default=2 * length_of(instance))
        return World(reach, self.budget.spend, instance=values_of(instance), **known)

    def _insist_met(self, world: World, about: str | None) -> None:
        """This spares the solver a hopeless search."""
        for obligation in (x for x in self.reading.obligations if x.about == about):
            if all(world.value(truth, {}) for truth in obligation.premises):
                for goal, fault in obligation.parts:
                    if not world.value(goal, {}):
                        raise Obstacle(fault)

    def insist(self, agree: bool, part: str, instance: Problem) -> None:
        if not agree:
            shown = "; ".join(text_of(instance).splitlines())
            raise Obstacle(f"What was read of the {part} differs from a run of it, on {shown}")

    def built(self, value: Any, kind: type[Problem], world: World) -> Problem:
        record = concrete(world, value, {})
        return kind(*(getattr(record, name) for name in layout(kind).kinds))

    def witnesses(
        self, given: Candidate, instance: Problem, start: Problem
    ) -> Iterator[tuple[Any, World]]:
        """Compares the verifier on a few candidates for ``start``, and gives those that pass."""
        for candidate in self._candidates(start):
            world = self.world(instance, start, **{given.label: candidate})
            self._insist_met(world, given.label)
            passes = bool(start.is_witness(candidate))
            fits = all(world.value(truth, {}) for truth in given.fits)
            self.insist(fits and passes == world.value(given.passes, {}), "verifier", instance)
            if passes:
                yield candidate, world

    def _candidates(self, instance: Problem) -> list[Any]:
        shape, solution = instance.witness_shape, Solver(PYSAT, self.budget).ask(instance, PYSAT)
        self.budget.spend(0)
        found = (
            [solution.witness] if solution.answer == "yes" else [*(shape.members(64) or ())][-1:]
        )
        for _ in range(_NEIGHBOURS if found and not shape.members(1) else 0):
            with suppress(IndexError, ValueError):  # There may be nothing to change.
                found.append(shape.nearby(found[-1], self.rng))
        return [shape.clean(candidate) for candidate in found]


def compare_runs(statement: Statement, reduction: Reduction, budget: Budget, rng: Random) -> int:
    """Gives the number of instances that were compared."""
    comparison = Comparison(statement.reading, reduction.accepts, budget, rng)

    def compare(instance: Problem) -> None:
        image = as_declared(reduction.target, reduction.construct(instance))
        world = comparison.world(instance, image)
        read = comparison.built(statement.image, reduction.target, world)
        is_same = identity_of(read) == identity_of(image)
        comparison.insist(is_same or world.guessed, "construction", instance)
        # Under another order of a set, the image that was read is as good a test of its verifier.
        for direction, sides in zip(
            statement.directions, [(instance, read), (read, instance)], strict=True
        ):
            _compare_map(comparison, direction, reduction if is_same else None, instance, *sides)

    comparison.run(compare, [direction.given.label for direction in statement.directions])
    return comparison.instances


def _compare_map(
    comparison: Comparison,
    direction: Direction,
    reduction: Reduction | None,
    instance: Problem,
    start: Problem,
    end: Problem,
) -> None:
    clean, is_witnessed = end.witness_shape.clean, False
    for witness, world in comparison.witnesses(direction.given, instance, start):
        is_witnessed, part = True, f"{direction.name} map"
        world.reach += size_of(end)
        read = clean(concrete(world, direction.mapped, {}))
        comparison.insist(
            bool(end.is_witness(read)) == world.value(direction.works, {}), part, instance
        )
        if reduction:
            real = getattr(reduction, direction.name)(instance, start.witness_shape.clean(witness))
            agree = clean(real) == read or (world.guessed and bool(end.is_witness(real)))
            comparison.insist(agree, part, instance)
    comparison.witnessed[direction.given.label] += is_witnessed


def _smallest(problem: type[Problem], rng: Random) -> Iterator[Problem]:
    """Of each size, the very first, such as no edges and k = 0, and a few others."""
    for size in _LISTED_SIZES:
        with suppress(InputError, InvalidInstance):
            space = instance_spaces(problem, size, _LISTED)[0]
            places = dict.fromkeys(
                [0, *(rng.randrange(space.length or 1) for _ in range(_PER_SIZE - 1))]
            )
            for place in places:
                if found := list(space.take(place, place + 1, rng)):
                    yield rng.choice(found) if place else found[0]
