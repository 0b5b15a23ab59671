from reductions.instances.hypotheses import Threshold, Thresholds
from reductions.instances.problem import Problem
from reductions.instances.sample import Sample
from reductions.instances.shapes import Together


class TwoHalfspaces(Problem):
    """Does the conjunction of two threshold functions get every example right?"""

    sample: Sample

    def witness(self) -> Together:
        return Together(Thresholds(self.sample), Thresholds(self.sample))

    def verify(self, pair: tuple[Threshold, Threshold]) -> bool:
        first, second = pair
        return all((first(x) and second(x)) == label for x, label in self.sample.examples)
