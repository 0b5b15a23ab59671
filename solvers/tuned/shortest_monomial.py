"""Of the literals that hold on every positive example, one must fail on each negative."""

from collections.abc import Iterator

from reductions.instances.hypotheses import Term
from reductions.instances.problems import ShortestMonomial
from reductions.solvers.methods.covering import meet_all
from reductions.solvers.run import No, Run


def decide(instance: ShortestMonomial, run: Run) -> Term | No:
    sample = instance.sample
    positive = negated = (1 << sample.dimension) - 1
    for point in sample.points(True):
        positive, negated = positive & point, negated & ~point

    def failing() -> Iterator[list[int]]:
        for point in sample.points(False):
            run.budget.spend(sample.dimension / 8)
            yield Term(positive & ~point, negated & point).literals

    usable = Term(positive, negated).literals
    literals = meet_all((ShortestMonomial, sample), usable, failing, instance.k, run)
    return literals if isinstance(literals, No) else Term.of(literals)
