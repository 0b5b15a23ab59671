"""Each clause is false on a subcube, and together those must cover the negatives alone."""

from instances.hypotheses import Clause, Cnf
from instances.problems import KClauseCnf
from solvers.methods.subcubes import cover_with_subcubes
from solvers.run import No, Run


def decide(instance: KClauseCnf, run: Run) -> Cnf | No:
    cubes = cover_with_subcubes(instance.sample, False, instance.k, run)
    return cubes if isinstance(cubes, No) else Cnf([Clause(zeros, ones) for zeros, ones in cubes])
