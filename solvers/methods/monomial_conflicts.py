"""A monomial that accepts some positives accepts each negative that they span, so it errs on one.

On sparse samples there are few such conflicts, and a lightest set of errors that hits them all
settles the question.
"""

from itertools import pairwise

from reductions.instances.hypotheses import Term
from reductions.instances.sample import Sample
from reductions.solvers.methods.hitting_sets import HittingSets
from reductions.solvers.methods.subcubes import SubcubeCover
from reductions.solvers.run import No, Run

_SPARSE_UP_TO = 4
"""Coordinates in which a typical positive differs from the next."""


def by_conflicts(sample: Sample, k: int, run: Run) -> Term | No | None:
    """None if the conflicts do not settle it."""
    points = list(dict.fromkeys(sample.points(True)))
    differences = sum((a ^ b).bit_count() for a, b in pairwise(points))
    if sample.dimension < 4 * _SPARSE_UP_TO or differences > _SPARSE_UP_TO * len(points):
        return None
    errors = run.remember((by_conflicts, sample), lambda: _hitting(sample, points, run)).within(k)
    if errors is None:
        return No()
    positive = negated = (1 << sample.dimension) - 1
    for point in (point for place, point in enumerate(points) if place not in errors):
        positive, negated = positive & point, negated & ~point
    term = Term(positive, negated)
    return term if sample.errors(term) <= k else None


def _hitting(sample: Sample, points: list[int], run: Run) -> HittingSets:
    copies = sample.copies
    examples = [(x, True) for x in points] + [example for example in copies if not example[1]]
    number = {example: place for place, example in enumerate(examples)}
    conflicts = SubcubeCover(sample, True, run).conflicts
    sets = [(*positives, number[negative, False]) for positives, negative in conflicts.items()]
    return HittingSets(sets, [copies[example] for example in examples], run)
