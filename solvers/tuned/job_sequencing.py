"""The jobs that are on time save their penalties, and the others may as well run last."""

from reductions.instances.problems import JobSequencing
from reductions.solvers.methods.deadlines import on_time
from reductions.solvers.run import No, Run


def decide(instance: JobSequencing, run: Run) -> list[int] | No:
    jobs = instance.jobs
    first = on_time(jobs, sum(penalty for _, _, penalty in jobs) - instance.k, run)
    return first if isinstance(first, No) else list(dict.fromkeys([*first, *range(len(jobs))]))
