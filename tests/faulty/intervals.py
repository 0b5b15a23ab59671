from itertools import combinations

from reductions import Problem, Reduction, problems
from reductions.logic import all_of
from reductions.shapes import Integers


class Scheduling(Problem):
    """Each task is (release, deadline, length)."""

    tasks: tuple[tuple[int, int, int], ...]

    def witness(self):
        earliest = {i: task[0] for i, task in enumerate(self.tasks)}
        latest = {i: task[1] - task[2] for i, task in enumerate(self.tasks)}
        return Integers(earliest, earliest, latest)

    def verify(self, start):
        end = {i: start[i] + task[2] for i, task in enumerate(self.tasks)}
        return all_of((end[a] <= start[b]) | (end[b] <= start[a]) for a, b in combinations(end, 2))


class Faulty(Reduction):
    source = problems.Partition
    target = Scheduling

    def construct(self, instance):
        whole = sum(instance.numbers)
        tasks = [(0, whole + 1, number) for number in instance.numbers]
        return Scheduling([*tasks, (whole // 2, whole // 2 + 1, 1)])


class Corrected(Faulty):
    def construct(self, instance):
        return Scheduling([(0, 0, 1)]) if sum(instance.numbers) % 2 else super().construct(instance)
