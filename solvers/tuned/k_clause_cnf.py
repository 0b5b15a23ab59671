"""Each clause is false on a subcube, and together those must cover the negatives alone."""

from reductions.instances.hypotheses import Clause, Cnf
from reductions.instances.problems import KClauseCnf
from reductions.solvers.methods.subcubes import cover_with_subcubes
from reductions.solvers.run import No, Run


def decide(instance: KClauseCnf, run: Run) -> Cnf | No:
    cubes = cover_with_subcubes(instance.sample, False, instance.k, run)
    return cubes if isinstance(cubes, No) else Cnf([Clause(zeros, ones) for zeros, ones in cubes])
