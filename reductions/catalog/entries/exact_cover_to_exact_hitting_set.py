from reductions.catalog.reduction import Reduction
from reductions.instances.fields import holders
from reductions.instances.problems import ExactCover, ExactHittingSet


class ExactCoverToExactHittingSet(Reduction):
    """A set system has an exact cover iff its transpose has an exact hitting set.

    Sets and elements change places: each old element becomes the set of the sets that hold it.
    """

    source = ExactCover
    target = ExactHittingSet
    reference = "Karp (1972)"

    @staticmethod
    def overhead(elements: int, sets: int, memberships: int) -> dict[str, int]:
        return {"elements": sets, "sets": elements, "memberships": memberships}

    def construct(self, instance: ExactCover) -> ExactHittingSet:
        transposed = holders(instance.elements, instance.sets).values()
        return ExactHittingSet(len(instance.sets), list(map(frozenset, transposed)))

    def forward(self, instance: ExactCover, chosen: set[int]) -> set[int]:
        """The same positions."""
        return chosen

    def backward(self, instance: ExactCover, chosen: set[int]) -> set[int]:
        """The same positions."""
        return chosen

    def example(self) -> ExactCover:
        return ExactCover(4, [{0, 1}, {1, 2}, {2, 3}])
