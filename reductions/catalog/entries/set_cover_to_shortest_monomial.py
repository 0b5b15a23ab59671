from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.fields import holders
from reductions.instances.hypotheses import Term
from reductions.instances.logic import bit, has, mask, select
from reductions.instances.problems import SetCover, ShortestMonomial
from reductions.instances.sample import Sample, point_of, unit_vectors, variable_names


class SetCoverToShortestMonomial(Reduction):
    """At most k of the sets cover the elements iff some conjunction of at most k literals is
    consistent with the sample.

    Each set has a coordinate. The point of all ones is positive, which rules out negated literals.
    For each element, the point with zeros at the sets that hold it is negative.
    """

    source = SetCover
    target = ShortestMonomial
    reference = "Haussler (1988)"

    @staticmethod
    def overhead(elements: int, sets: int, k: int) -> dict[str, int]:
        return {"coordinates": sets, "examples": elements + 1, "k": k}

    def construct(self, instance: SetCover) -> ShortestMonomial:
        unit = unit_vectors(range(len(instance.sets)), more=instance.elements)
        ones = (1 << len(unit)) - 1
        options = holders(instance.elements, instance.sets).values()
        examples = [(ones, True), *((ones ^ point_of(places, unit), False) for places in options)]
        return ShortestMonomial(Sample(len(unit), examples, variable_names(unit)), instance.k)

    def forward(self, instance: SetCover, chosen: set[int]) -> Term:
        """The conjunction of the chosen sets' variables."""
        return Term(mask(has(chosen, j) for j in range(len(instance.sets))))

    def backward(self, instance: SetCover, term: Term) -> Any:
        """Take the sets whose variables are in the conjunction."""
        return select(range(len(instance.sets)), lambda j: bit(term.positive, j))

    def example(self) -> SetCover:
        return SetCover(4, [{0, 1}, {1, 2}, {2, 3}], 2)
