from typing import Any

from reductions.instances.problems import SubsetSum
from reductions.solvers import derived
from reductions.solvers.methods.subset_sums import adding_up_to
from reductions.solvers.run import Run


def decide(instance: SubsetSum, run: Run) -> Any:
    found = adding_up_to(instance.numbers, instance.total, run.budget) if run.shortcuts else None
    return derived.decide(instance, run) if found is None else found
