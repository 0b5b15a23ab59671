"""Commands that take either a problem or a reduction."""

from reductions.catalog.finding import find_problem, find_reduction
from reductions.catalog.reduction import Reduction
from reductions.catalog.registry import defined_in
from reductions.instances.errors import InputError
from reductions.instances.problem import Problem
from reductions.runtime.loading import file_of, load_file


def problem_and_reduction(name: str, through: str | None) -> tuple[type[Problem], Reduction | None]:
    """A reduction stands for its source problem, to be taken through it."""
    if through is not None:
        return find_problem(name), find_reduction(through)
    # A reduction's file often defines a problem too.
    if file_of(name) != name or not defined_in(load_file(name), Reduction):
        try:
            return find_problem(name), None
        except InputError:
            if not file_of(name) and "-to-" not in name:
                raise
    reduction = find_reduction(name)
    return reduction.source, reduction
