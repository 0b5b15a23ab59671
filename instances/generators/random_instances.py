"""Random instances of a problem, derived from the kinds of its fields."""

from random import Random
from typing import Any

from reductions.instances.errors import InvalidInstance
from reductions.instances.fields.kind import Context
from reductions.instances.problem import Problem, layout

_ATTEMPTS = 50


def random_instance(
    problem: type[Problem], size: int, rng: Random, density: float | None = None
) -> Any:
    """An instance of the size, or None if the problem rejects every attempt.

    A problem's own ``random(cls, size, rng)`` classmethod takes the place of its fields' kinds.
    """
    for _ in range(_ATTEMPTS):
        try:
            if hasattr(problem, "random"):
                return problem.random(size, rng)
            context = Context()
            level = rng.random() if density is None else density
            for name, kind in layout(problem).kinds.items():
                context.add(name, kind, kind.clean(kind.random(size, context, rng, level), context))
            return problem(*context.values())
        except InvalidInstance:
            continue
    return None
