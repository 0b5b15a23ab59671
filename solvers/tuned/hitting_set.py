from typing import Any

from reductions.instances.problems import HittingSet
from reductions.solvers.methods.covering import meet_all
from reductions.solvers.run import No, Run


def decide(instance: HittingSet, run: Run) -> set[Any] | No:
    key = HittingSet, instance.elements, instance.sets
    return meet_all(key, instance.elements, lambda: instance.sets, instance.k, run)
