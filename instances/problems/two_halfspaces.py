from instances.hypotheses import Threshold, Thresholds
from instances.logic import Truth, every
from instances.problem import Problem
from instances.sample import Sample
from instances.shapes import Together


class TwoHalfspaces(Problem):
    """Does the conjunction of two threshold functions get every example right?"""

    sample: Sample

    def witness(self) -> Together:
        return Together(Thresholds(self.sample), Thresholds(self.sample))

    def verify(self, pair: tuple[Threshold, Threshold]) -> Truth:
        first, second = pair
        return every(self.sample.examples, lambda x, label: (first(x) & second(x)) == label)
