from instances.fields import Parts
from instances.hypotheses import Dnf, Dnfs
from instances.logic import Truth
from instances.problem import Problem
from instances.sample import Sample


class KTermDnf(Problem):
    """Does a disjunction of at most k terms get every example right?"""

    sample: Sample
    k: Parts

    def witness(self) -> Dnfs:
        return Dnfs(self.sample, self.k)

    def verify(self, hypothesis: Dnf) -> Truth:
        return self.sample.agrees_with(hypothesis)
