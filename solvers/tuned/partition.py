"""One side adds up to half of the sum."""

from typing import Any

from reductions.instances.problems import Partition, SubsetSum
from reductions.solvers import derived
from reductions.solvers.run import No, Run
from reductions.solvers.tuned import subset_sum


def decide(instance: Partition, run: Run) -> Any:
    if not run.shortcuts:
        return derived.decide(instance, run)
    half, odd = divmod(sum(instance.numbers), 2)
    return (
        No("the sum is odd") if odd else subset_sum.decide(SubsetSum(instance.numbers, half), run)
    )
