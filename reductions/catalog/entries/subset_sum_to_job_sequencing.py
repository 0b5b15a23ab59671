from itertools import accumulate

from reductions.catalog.reduction import Reduction
from reductions.instances.problems import JobSequencing, SubsetSum


class SubsetSumToJobSequencing(Reduction):
    """Some of the numbers, whose sum is s, add up to t iff the jobs can be run so that the late
    ones cost at most s − t.

    Each number is a job, with that number as both its time and its penalty, and t as its deadline.
    If t is more than s, the target is one job that must be late, with no penalty allowed.
    """

    source = SubsetSum
    target = JobSequencing
    reference = "Karp (1972)"

    @staticmethod
    def overhead(numbers: int, bits: int) -> dict[str, int]:
        return {"jobs": numbers + 1, "bits": bits + numbers + 1}

    def construct(self, instance: SubsetSum) -> JobSequencing:
        s, t = sum(instance.numbers), instance.total
        if t > s:
            return JobSequencing([(1, 0, 1)], 0)
        return JobSequencing([(x, t, x) for x in instance.numbers], s - t)

    def forward(self, instance: SubsetSum, chosen: set[int]) -> list[int]:
        """Run the chosen numbers first."""
        return sorted(range(len(instance.numbers)), key=lambda job: job not in chosen)

    def backward(self, instance: SubsetSum, order: list[int]) -> set[int]:
        """Take the jobs that end on time."""
        ends = accumulate(instance.numbers[job] for job in order)
        return {job for job, end in zip(order, ends, strict=True) if end <= instance.total}

    def example(self) -> SubsetSum:
        return SubsetSum([3, 5, 8, 9], 12)
