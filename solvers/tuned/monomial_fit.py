"""Branch and bound on sets of rows, whose cost barely grows with the number of errors."""

from typing import Any

from reductions.instances.matrices import arrays_of
from reductions.instances.problems import MonomialFit
from reductions.solvers import derived
from reductions.solvers.methods.monomial_conflicts import by_conflicts
from reductions.solvers.methods.monomial_search import better_monomials
from reductions.solvers.methods.row_sets import RowSets, row_set
from reductions.solvers.run import No, Run


def decide(instance: MonomialFit, run: Run) -> Any:
    if not run.shortcuts:
        return derived.decide(instance, run)
    if (settled := by_conflicts(instance.sample, instance.k, run)) is not None:
        return settled
    rows, labels = arrays_of(instance.sample)
    found = better_monomials(
        RowSets(rows), row_set(labels), row_set(~labels), instance.k + 1, run.budget
    )
    return next(found, No())
