from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.hypotheses import Threshold
from reductions.instances.logic import Truth, every, has, if_else, image, joined, not_, select, size
from reductions.instances.problems import SetSplitting, TwoHalfspaces
from reductions.instances.sample import Sample, point_of, unit_vectors, variable_names


class SetSplittingToTwoHalfspaces(Reduction):
    """A set system can be split iff the conjunction of some two threshold functions is consistent
    with the sample.

    Each element has a coordinate. The origin is positive. The point with a single one, at an
    element, is negative. For each set, the point with ones at its elements is positive.
    """

    source = SetSplitting
    target = TwoHalfspaces
    reference = "Blum and Rivest (1992)"

    @staticmethod
    def overhead(elements: int, sets: int) -> dict[str, int]:
        return {"coordinates": elements, "examples": 1 + elements + sets}

    def accepts(self, instance: SetSplitting) -> Truth:
        """Each set has at least two elements."""
        return every(instance.sets, lambda members: size(members) >= 2)

    def construct(self, instance: SetSplitting) -> TwoHalfspaces:
        unit = unit_vectors(instance.elements, more=instance.sets)
        examples = joined(
            [(0, True), *((point, False) for point in unit.values())],
            image(instance.sets, lambda members: (point_of(members, unit), True)),
        )
        return TwoHalfspaces(Sample(len(unit), examples, variable_names(instance.elements)))

    def forward(self, instance: SetSplitting, part: set[Any]) -> tuple[Threshold, Threshold]:
        """Each function gives one part the weight -1 and the other n, and asks for at least 0."""
        n, inside = len(instance.elements), [has(part, x) for x in instance.elements]
        first = Threshold([if_else(x, -1, n) for x in inside], 0)
        return first, Threshold([if_else(x, n, -1) for x in inside], 0)

    def backward(self, instance: SetSplitting, pair: tuple[Threshold, Threshold]) -> Any:
        """One part is the elements that the first function rejects. A function that accepts the
        origin and rejects each element of a set also rejects the set."""
        unit = unit_vectors(instance.elements)
        return select(instance.elements, lambda x: not_(pair[0](unit[x])))

    def example(self) -> SetSplitting:
        return SetSplitting([1, 2, 3, 4], [{1, 2, 3}, {1, 4}, {2, 3, 4}])
