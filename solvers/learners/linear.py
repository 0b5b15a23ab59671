"""Threshold functions in the realizable case, by linear programming."""

from instances.hypotheses import Threshold
from instances.sample import Sample
from solvers.budget import Budget
from solvers.methods.separation import Separator
from solvers.run import Run


def learn_threshold(sample: Sample, budget: Budget | None = None) -> Threshold | None:
    """Integer weights that fit every example, or None. Either answer is checked exactly."""
    examples = list(dict.fromkeys(sample.examples))
    found = Separator(sample.dimension, examples, Run(budget=budget)).separate()
    return found if isinstance(found, Threshold) else None
