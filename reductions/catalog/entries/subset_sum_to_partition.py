from reductions.catalog.reduction import Reduction
from reductions.instances.problems import Partition, SubsetSum


class SubsetSumToPartition(Reduction):
    """Some of the numbers add up to t iff, with two more, the numbers split into equal halves.

    With s the sum of all the numbers, the new ones are s + 1 − t and t + 1. Together they are more
    than half, so they lie on different sides. A total above s is first lowered to s + 1, which is
    just as far out of reach.
    """

    source = SubsetSum
    target = Partition
    reference = "Karp (1972)"

    @staticmethod
    def overhead(numbers: int, bits: int) -> dict[str, int]:
        return {"numbers": numbers + 2, "bits": bits + numbers + 2}

    def construct(self, instance: SubsetSum) -> Partition:
        s = sum(instance.numbers)
        t = min(instance.total, s + 1)
        return Partition([*instance.numbers, s + 1 - t, t + 1])

    def forward(self, instance: SubsetSum, chosen: set[int]) -> set[int]:
        """Add s + 1 − t to the chosen numbers."""
        return chosen | {len(instance.numbers)}

    def backward(self, instance: SubsetSum, half: set[int]) -> set[int]:
        """Take the numbers on the same side as s + 1 − t."""
        n = len(instance.numbers)
        return {i for i in range(n) if (i in half) == (n in half)}

    def example(self) -> SubsetSum:
        return SubsetSum([3, 5, 8, 9], 12)
