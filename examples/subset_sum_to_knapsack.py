"""A target problem with bounded integers, and a reduction that forgets that items can repeat."""

from reductions import Problem, Reduction, problems
from reductions.fields import Number, Numbers
from reductions.logic import total
from reductions.shapes import Integers


class UnboundedKnapsack(Problem):
    """Can items, each taken any number of times, reach the goal within the capacity?"""

    sizes: Numbers
    values: Numbers
    capacity: Number
    goal: Number

    def witness(self):
        return Integers(range(len(self.sizes)), 0, max(self.capacity, self.goal))

    def verify(self, copies):
        size = total(copies[i] * size for i, size in enumerate(self.sizes))
        value = total(copies[i] * value for i, value in enumerate(self.values))
        return (size <= self.capacity) & (value >= self.goal)


class Faulty(Reduction):
    """Some numbers add up to the total iff items of those sizes and values fill it exactly."""

    source = problems.SubsetSum
    target = UnboundedKnapsack

    def construct(self, instance):
        return UnboundedKnapsack(instance.numbers, instance.numbers, instance.total, instance.total)
