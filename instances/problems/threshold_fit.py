from instances.fields import Errors
from instances.hypotheses import Threshold, Thresholds
from instances.logic import Truth
from instances.problem import Problem
from instances.sample import Sample


class ThresholdFit(Problem):
    """Does a threshold function, with any real weights, get at most k of the examples wrong?"""

    sample: Sample
    k: Errors

    def witness(self) -> Thresholds:
        return Thresholds(self.sample)

    def verify(self, hypothesis: Threshold) -> Truth:
        return self.sample.errors(hypothesis) <= self.k
