"""Where a construction cannot be read, take the instances one by one.

Each witness stays unknown if the map can be read. Otherwise the witnesses are listed too.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.errors import InputError, Interrupted
from reductions.instances.fields.kind import Space
from reductions.instances.generators.exhaustive import instance_spaces
from reductions.instances.problem import Problem, as_declared, layout
from reductions.prover.claims import Scope
from reductions.round_trips.counterexample import Counterexample
from reductions.search.drawing import ungenerated
from reductions.search.witness_lists import every_witness
from reductions.solvers.decide import Solver

LARGEST_LISTED = 6
_MOST_LISTED = 20_000


def spaces_for(problem: type[Problem], scope: Scope) -> list[Space] | None:
    """None if the instances of this size cannot be listed, but only sampled."""
    if scope.size > LARGEST_LISTED or scope.sets is not None or ungenerated(problem):
        return None
    try:
        spaces = instance_spaces(problem, scope.size, _MOST_LISTED)
    except InputError:
        return None
    return spaces if all(space.scope and "sample" not in space.scope for space in spaces) else None


def instances_in(spaces: list[Space], scope: Scope, rng: Random) -> Iterator[Problem]:
    last = None
    for space in spaces:
        for instance in space.take(0, space.length, rng):
            if scope.k is not None:
                instance = instance.replace(**{str(layout(type(instance)).parameter): scope.k})
            if instance != last:
                yield instance
            last = instance


def by_listed_witnesses(
    reduction: Reduction, instance: Problem, direction: str, solver: Solver, rng: Random
) -> Counterexample | int | None:
    """How many witnesses the map took to witnesses; a suspect; or None if there are too many."""
    suspect = Counterexample("error", "", instance)

    def attempt(function: Any, *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Interrupted:
            raise
        except Exception:
            return suspect  # The replay shows the error, as `verify` would.

    image = attempt(lambda: as_declared(reduction.target, reduction.construct(instance)))
    if image is suspect:
        return suspect
    start, end = (instance, image) if direction == "forward" else (image, instance)
    witnesses = every_witness(start, solver, rng)
    for witness in (witnesses or {}).values():
        mapped = attempt(
            getattr(reduction, direction), instance, start.witness_shape.clean(witness)
        )
        works = mapped is not suspect and attempt(end.is_witness, mapped)
        if works is suspect or not works:
            setattr(suspect, "witness" if direction == "forward" else "target_witness", witness)
            return suspect
    return None if witnesses is None else len(witnesses)
