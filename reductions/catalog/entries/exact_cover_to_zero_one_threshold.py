from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.fields import holders
from reductions.instances.hypotheses import Threshold
from reductions.instances.problems import ExactCover, ZeroOneThreshold
from reductions.instances.sample import Sample


class ExactCoverToZeroOneThreshold(Reduction):
    """A set system has an exact cover iff some threshold function with weights 0 and 1 is
    consistent with the sample.

    Each set has a coordinate, and there are two more, a and b. The points a and b are negative and
    a + b is positive, which makes both weights 1 and the threshold 2. For each element, the point
    with ones at the sets that hold it is negative, and with a added it is positive. So exactly one
    of those sets has weight 1.
    """

    source = ExactCover
    target = ZeroOneThreshold
    reference = "After Pitt and Valiant (1988), who start from 0-1 integer programming"

    @staticmethod
    def overhead(elements: int, sets: int) -> dict[str, int]:
        return {"coordinates": sets + 2, "examples": 2 * elements + 3}

    def construct(self, instance: ExactCover) -> ZeroOneThreshold:
        examples: list[Any] = [({"a"}, False), ({"b"}, False), ({"a", "b"}, True)]
        for sets in holders(instance.elements, instance.sets).values():
            examples += [({*sets}, False), ({*sets, "a"}, True)]
        return ZeroOneThreshold(Sample.over([*range(len(instance.sets)), "a", "b"], examples))

    def forward(self, instance: ExactCover, chosen: set[int]) -> Threshold:
        """At least two of a, b and the chosen sets."""
        return Threshold([*(int(j in chosen) for j in range(len(instance.sets))), 1, 1], 2)

    def backward(self, instance: ExactCover, h: Threshold) -> set[int]:
        """Take the sets of weight 1."""
        return {j for j in range(len(instance.sets)) if h.weights[j]}

    def example(self) -> ExactCover:
        return ExactCover(4, [{0, 1}, {1, 2}, {2, 3}])
