from reductions.catalog.reduction import Reduction
from reductions.instances.problems import Knapsack, SubsetSum


class SubsetSumToKnapsack(Reduction):
    """Some of the numbers add up to t iff some items of weight at most t have value at least t.

    Each number is an item, with that number as both its weight and its value.
    """

    source = SubsetSum
    target = Knapsack
    reference = "Garey and Johnson (1979), problem MP9, restricted in the same way"

    @staticmethod
    def overhead(numbers: int, bits: int) -> dict[str, int]:
        return {"items": numbers, "bits": bits}

    def construct(self, instance: SubsetSum) -> Knapsack:
        return Knapsack([(x, x) for x in instance.numbers], instance.total, instance.total)

    def forward(self, instance: SubsetSum, chosen: set[int]) -> set[int]:
        """The same positions."""
        return chosen

    def backward(self, instance: SubsetSum, packed: set[int]) -> set[int]:
        """The same positions."""
        return packed

    def example(self) -> SubsetSum:
        return SubsetSum([3, 5, 8, 9], 12)
