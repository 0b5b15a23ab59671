"""Which instances a claim is about, where that is not all that its precondition accepts."""

from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.fields.inequalities import InequalityList
from reductions.instances.fields.kind import Kind
from reductions.instances.fields.numbers import Bound, Integer
from reductions.instances.problem import Problem, fields_of, layout

NUMBER_BITS = 30
LEFT_OUT = (
    f"Numbers from 2^{NUMBER_BITS} up were left out, and a model with huge coefficients is "
    "undecided, since the library would round or refuse them."
)


def as_posed(reduction: Reduction, instance: Problem) -> Problem:
    """Under "optimum" the bound is always the same, so that it cannot give the answer away."""
    if not (bound := ignored_bound(reduction)):
        return instance
    name, k = str(layout(type(instance)).bound_name), blank(bound)
    return instance if getattr(instance, name) == k else instance.replace(**{name: k})


def free_bound(problem: type[Problem]) -> Bound | None:
    """One with a default, as in ``k: Parts = 3``, is part of the question."""
    bound = layout(problem).bound
    return bound if bound and bound.fixed is None else None


def ignored_bound(reduction: Reduction) -> Bound | None:
    return free_bound(reduction.source) if reduction.preserves == "optimum" else None


def blank(bound: Bound) -> int:
    return max(bound.least or 0, 0)


def answers_needed(reduction: Reduction) -> tuple[str, ...]:
    """Those that a pass must have met. Many problems of optimising or counting have no no."""
    return ("yes", "no") if reduction.preserves == "answer" else ("yes",)


def has_numbers(problem: type[Problem]) -> bool:
    return any(type(x).numbers is not Kind.numbers for x in layout(problem).kinds.values())


def has_machine_numbers(reduction: Reduction) -> bool:
    return getattr(reduction.target, "has_machine_numbers", False)


def has_large_numbers(instance: Problem) -> bool:
    numbers: list[Any] = []
    for _, kind, value in fields_of(instance):
        if isinstance(kind, InequalityList):
            numbers += (x for row, bound in value for x in (*row.values(), bound))
        numbers += [value] if isinstance(kind, Integer) else kind.numbers(value)
    return any(abs(x) >> NUMBER_BITS for x in numbers)
