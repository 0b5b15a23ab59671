"""A cubic polynomial made quadratic by dimod, with a new variable for each product of two."""

from typing import Annotated

import dimod

from reductions import Reduction, problems
from reductions.fields import Polynomial


class Cubic(problems.Qubo):
    terms: Annotated[dict, Polynomial(degree=3)]


class Faulty(Reduction):
    """The minima agree. But no fixed penalty holds a product against every coefficient."""

    source = Cubic
    target = dimod.BinaryQuadraticModel
    preserves = "optimum"

    def strength(self, terms):
        return 5

    def construct(self, instance):
        return dimod.make_quadratic(dict(instance.terms), self.strength(instance.terms), "BINARY")

    def backward(self, instance, sample):
        return {v: sample.get(v, 0) for v in instance.variables}

    def source_optimum(self, instance, energy):
        return energy


class Fixed(Faulty):
    """The minima agree, and every ground state gives a minimum of the cubic."""

    def strength(self, terms):
        return 1 + sum(map(abs, terms.values()))
