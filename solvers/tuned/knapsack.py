from reductions.instances.problems import Knapsack
from reductions.solvers.methods.deadlines import on_time
from reductions.solvers.run import No, Run


def decide(instance: Knapsack, run: Run) -> set[int] | No:
    jobs = tuple((weight, instance.capacity, value) for weight, value in instance.items)
    packed = on_time(jobs, instance.k, run)
    return packed if isinstance(packed, No) else set(packed)
