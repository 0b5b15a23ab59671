from reductions.instances.fields import AtMost
from reductions.instances.hypotheses import Monomials, Term
from reductions.instances.logic import Truth, bit, count
from reductions.instances.problem import Problem
from reductions.instances.sample import Sample


class ShortestMonomial(Problem):
    """Does a conjunction of at most k literals get every example right?"""

    sample: Sample
    k: AtMost

    def witness(self) -> Monomials:
        return Monomials(self.sample)

    def verify(self, term: Term) -> Truth:
        places = range(self.sample.dimension)
        length = count(bit(word, i) for word in (term.positive, term.negated) for i in places)
        return self.sample.agrees_with(term) & (length <= self.k)
