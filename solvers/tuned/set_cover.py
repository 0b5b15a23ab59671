"""A cover meets, for each element, the group of sets that hold it."""

from reductions.instances.fields import holders
from reductions.instances.problems import SetCover
from reductions.solvers.methods.covering import meet_all
from reductions.solvers.run import No, Run


def decide(instance: SetCover, run: Run) -> set[int] | No:
    elements, sets = instance.elements, instance.sets
    key, places = (SetCover, elements, sets), range(len(sets))
    return meet_all(key, places, lambda: holders(elements, sets).values(), instance.k, run)
