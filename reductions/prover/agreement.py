"""Check that code does the same on unknown values as on the values that they stand for.

An unknown refuses to steer an ``if``, but nothing can stop ``is``, ``isinstance`` or a counter in a
lambda. A proof about such code would be a proof about a different reduction.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.logic.unknown import Valuation
from reductions.instances.problem import Problem, fields_of, text_of
from reductions.instances.sample import Sample
from reductions.prover.claims import DIRECTIONS, Scope, claim
from reductions.prover.listing import Suspect
from reductions.round_trips.claims import Claim
from reductions.runtime.tracebacks import user_line
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.query import Query
from reductions.solvers.run import PYSAT, Run

_SIZE, _SAMPLES = 5, 8
_FULL_SIZE_SAMPLES, _FULL_SIZE_WORK = 2, 1_000_000


def check_agreement(reduction: Reduction, scope: Scope, budget: Budget, rng: Random) -> None:
    small = replace(scope, size=min(scope.size, _SIZE), sets=scope.sets and min(scope.sets, _SIZE))
    for direction in DIRECTIONS:
        _compare(reduction, claim(reduction, small, direction, budget.spend), _SAMPLES, budget, rng)


def check_full_size(reduction: Reduction, stated: Claim, budget: Budget, rng: Random) -> None:
    """Small instances may all be outside the precondition, or never reach some of the code."""
    with suppress(OutOfBudget), budget.limited(work=_FULL_SIZE_WORK):
        _compare(reduction, stated, _FULL_SIZE_SAMPLES, budget, rng)
    budget.spend(0)


def _compare(
    reduction: Reduction, stated: Claim, samples: int, budget: Budget, rng: Random
) -> None:
    mapping = stated.mappings[0]
    # Instances outside the precondition, and non-witnesses, show what was wrongly left out.
    for premises in ([stated.valid, mapping.fits], [stated.in_domain, mapping.is_witness]):
        query = Query(stated.circuit, premises, Run(PYSAT, budget))
        for _ in range(samples):
            query.scatter(rng)
            valuation = query.solve()
            if valuation and (part := _difference(reduction, stated, valuation)):
                suspect = stated.suspect(valuation)
                suspect.message = (
                    f"{part} of {reduction.name} does something else on unknown values than on "
                    f"known ones, so it cannot be proved. They differ on\n"
                    f"{text_of(valuation(stated.instance))}\n"
                    "'reductions verify --exhaustive N' runs it on ordinary values only."
                )
                raise Suspect(suspect)  # If the real code is at fault, that is the verdict.


def _difference(reduction: Reduction, stated: Claim, valuation: Valuation) -> str | None:
    try:
        return _first_difference(reduction, stated, valuation)
    except OutOfBudget:
        raise
    except Exception as error:
        return f"the code in {user_line(error)}, which raises {type(error).__name__},"


def _first_difference(reduction: Reduction, stated: Claim, valuation: Valuation) -> str | None:
    instance, mapping = valuation(stated.instance), stated.mappings[0]
    if bool(reduction.accepts(instance)) != valuation(stated.in_domain):
        return "the precondition"
    if not valuation(stated.in_domain) or not valuation(stated.well_built):
        return None
    image = reduction.construct(instance)
    if _unordered(image) != _unordered(valuation(stated.image)):
        return "the construction"
    start, end = (instance, image) if stated.direction == "forward" else (image, instance)
    witness = valuation(mapping.witness)
    if bool(start.is_witness(witness)) != valuation(mapping.is_witness):
        return "a verifier"
    if not valuation(mapping.is_witness):
        return None
    mapped = getattr(reduction, stated.direction)(instance, start.witness_shape.clean(witness))
    works, clean = valuation(mapping.goal), end.witness_shape.clean
    if bool(end.is_witness(mapped)) != works or (
        works and clean(mapped) != clean(valuation(mapping.mapped))
    ):
        return f"the {stated.direction} map"
    return None


def _unordered(instance: Problem) -> list[Any]:
    """Unknown collections list their members in an order of their own."""
    values = [kind.identity(value) for _, kind, value in fields_of(instance)]
    listed = [value.examples if isinstance(value, Sample) else value for value in values]
    return [Counter(value) if isinstance(value, tuple) else value for value in listed]
