from instances.fields import Errors
from instances.hypotheses import Monomials, Term
from instances.logic import Truth
from instances.problem import Problem
from instances.sample import Sample


class MonomialFit(Problem):
    """Does a conjunction of literals get at most k of the examples wrong?"""

    sample: Sample
    k: Errors

    def witness(self) -> Monomials:
        return Monomials(self.sample)

    def verify(self, hypothesis: Term) -> Truth:
        return self.sample.errors(hypothesis) <= self.k
