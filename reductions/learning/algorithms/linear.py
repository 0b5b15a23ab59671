"""Threshold functions by linear programming."""

from collections import Counter
from collections.abc import Iterator

from reductions.instances.hypotheses import Threshold
from reductions.instances.sample import Sample
from reductions.solvers.budget import Budget
from reductions.solvers.methods.separation import Separator
from reductions.solvers.run import Run


def learn_threshold(sample: Sample, budget: Budget | None = None) -> Threshold | None:
    """Integer weights that fit every example, or None. Either answer is checked exactly."""
    examples = list(sample.copies)
    found = Separator(sample.dimension, examples, Run(budget=budget)).separate()
    return found if isinstance(found, Threshold) else None


def disjoint_conflicts(sample: Sample, budget: Budget) -> Iterator[int]:
    """Ever larger lower bounds on the errors of any threshold function.

    Each conflict costs an error. They are sought in small batches, so each takes a short program.
    """
    left, lower = Counter(sample.copies), 0
    waiting, batch = list(left), list[tuple[int, bool]]()
    step = 3 * (sample.dimension + 2)
    while waiting:
        batch += waiting[-step:]
        del waiting[-step:]
        separator, spent = Separator(sample.dimension, batch, Run(budget=budget)), set[int]()
        while not isinstance(conflict := separator.separate(spent), Threshold):
            shared = min(left[batch[place]] for place in conflict)
            left.subtract({batch[place]: shared for place in conflict})
            spent.update(place for place in conflict if not left[batch[place]])
            yield (lower := lower + shared)
        batch = [example for example in batch if left[example]][-3 * step :]
