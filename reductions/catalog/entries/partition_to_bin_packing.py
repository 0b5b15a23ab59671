from reductions.catalog.reduction import Reduction
from reductions.instances.problems import BinPacking, Partition


class PartitionToBinPacking(Reduction):
    """The numbers split into equal halves iff they fit into two bins.

    A bin holds half of the sum, rounded down, so two of them have no room to spare.
    """

    source = Partition
    target = BinPacking
    reference = "The usual construction"

    @staticmethod
    def overhead(numbers: int, bits: int) -> dict[str, int]:
        return {"sizes": numbers, "bits": bits, "k": 2}

    def construct(self, instance: Partition) -> BinPacking:
        return BinPacking(instance.numbers, sum(instance.numbers) // 2, 2)

    def forward(self, instance: Partition, half: set[int]) -> dict[int, int]:
        """Each half gets a bin."""
        return {i: 0 if i in half else 1 for i in range(len(instance.numbers))}

    def backward(self, instance: Partition, place: dict[int, int]) -> set[int]:
        """The first bin is one half."""
        return {i for i in place if place[i] == 0}

    def example(self) -> Partition:
        return Partition([3, 5, 8, 4, 6, 2])
