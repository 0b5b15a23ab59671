"""Each term is true on a subcube, and together those must cover the positives alone."""

from reductions.instances.hypotheses import Dnf, Term
from reductions.instances.problems import KTermDnf
from reductions.solvers.methods.subcubes import cover_with_subcubes
from reductions.solvers.run import No, Run


def decide(instance: KTermDnf, run: Run) -> Dnf | No:
    cubes = cover_with_subcubes(instance.sample, True, instance.k, run)
    return cubes if isinstance(cubes, No) else Dnf([Term(ones, zeros) for zeros, ones in cubes])
