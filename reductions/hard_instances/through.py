"""Carry an instance and its known answer through a reduction."""

from dataclasses import dataclass
from random import Random
from typing import Any

from reductions import catalog
from reductions.catalog.chain import Chain
from reductions.catalog.finding import ReductionLike, find_reduction
from reductions.catalog.reduction import Reduction
from reductions.hard_instances.drawing import Drawn, solved
from reductions.hard_instances.errors import BrokenReduction
from reductions.instances.errors import InputError
from reductions.instances.problem import Problem, values_of
from reductions.instances.sample import Sample
from reductions.round_trips.check import reduce
from reductions.solvers.budget import Budget
from reductions.solvers.decide import WITNESS_EVIDENCE, Solver


@dataclass(frozen=True)
class Image:
    instance: Problem
    witness: Any
    evidence: str


def reduction_from(problem: type[Problem], name: ReductionLike) -> Reduction:
    reduction = find_reduction(name)
    if not issubclass(problem, reduction.source):
        raise InputError(
            f"{reduction.name} starts at {reduction.source.problem_name}, "
            f"not at {problem.problem_name}"
        )
    return reduction


def is_built_in(reduction: Reduction) -> bool:
    steps = reduction.steps if isinstance(reduction, Chain) else [reduction]
    return all(type(step).__module__.startswith(f"{catalog.__name__}.") for step in steps)


def mapped(
    reduction: Reduction, direction: str, instance: Problem, witness: Any, end: Problem
) -> Any:
    """What the forward or the backward map gives, checked as a witness for the other end."""
    try:
        result = end.witness_shape.clean(getattr(reduction, direction)(instance, witness))
    except (LookupError, TypeError, ValueError) as error:
        message = f"the {direction} map of {reduction.name} failed: {error!r}"
        raise BrokenReduction(message) from error
    if not end.verify(result):
        raise BrokenReduction(f"the {direction} map of {reduction.name} gave no witness")
    return result


def push(reduction: Reduction, drawn: Drawn, rng: Random, budget: Budget) -> Image:
    target = _rows_shuffled(reduce(reduction, drawn.instance), rng)
    if drawn.answer == "yes" and reduction.defines("forward"):
        witness = drawn.instance.witness_shape.clean(drawn.witness)
        witness = mapped(reduction, "forward", drawn.instance, witness, target)
        return Image(target, witness, f"mapped {WITNESS_EVIDENCE}")
    if drawn.answer == "no" and is_built_in(reduction):
        evidence = f"{reduction.name} keeps the answer, and its source is a no ({drawn.evidence})"
        return Image(target, None, evidence)
    # Anyone else's reduction is a claim, so the target's answer is found independently.
    solution = solved(target, Solver(budget=budget))
    if solution.answer != drawn.answer:
        raise BrokenReduction(
            f"{reduction.name} turned a {drawn.answer}-instance into a {solution.answer}-instance; "
            "'reductions verify' will look for a small counterexample"
        )
    return Image(target, solution.witness, f"solved: {solution.evidence}")


def _rows_shuffled(target: Problem, rng: Random) -> Problem:
    """Constructions list a sample by label, which would skew any split of it for training."""
    for name, value in values_of(target).items():
        if isinstance(value, Sample):
            examples = rng.sample(value.examples, len(value))
            target = target.replace(**{name: Sample(value.dimension, examples, value.names)})
    return target
