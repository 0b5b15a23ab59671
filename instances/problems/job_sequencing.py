from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated

from reductions.instances.fields import Bound, NumberList
from reductions.instances.problem import Problem
from reductions.instances.shapes import Permutation


class JobSequencing(Problem):
    """Can (time, deadline, penalty) jobs run one by one so that the late ones cost at most k?

    A witness lists the jobs' positions in the order in which they run, from time 0.
    """

    jobs: Annotated[Sequence[Sequence[int]], NumberList(width=3)]
    k: Annotated[int, Bound(ceiling=lambda jobs: sum(penalty for _, _, penalty in jobs))]

    def witness(self) -> Permutation:
        return Permutation(range(len(self.jobs)))

    def verify(self, order: list[int]) -> bool:
        time, deadline, penalty = [[job[i] for job in self.jobs] for i in range(3)]
        runs = zip(order, accumulate(time[j] for j in order), strict=True)
        return sum(penalty[j] for j, end in runs if end > deadline[j]) <= self.k
