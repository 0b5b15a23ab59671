"""Knapsack as a QUBO, with slack bits for the room that is left. It needs dimod."""

from math import ceil, log2

import dimod

from reductions import Reduction, problems


class Faulty(Reduction):
    """Every ground state is a best packing. But a capacity of 2, 4, 8, ... lacks a slack bit."""

    source = problems.Knapsack
    target = dimod.BinaryQuadraticModel
    preserves = "optimum"

    def bits(self, capacity):
        return ceil(log2(capacity)) if capacity else 0

    def construct(self, instance):
        items, room = instance.items, instance.capacity
        slack = [min(2**j, room + 1 - 2**j) for j in range(self.bits(room))]
        load = [(i, w) for i, (w, _) in enumerate(items)]
        load += [(("slack", j), size) for j, size in enumerate(slack)]
        bqm = dimod.BQM({i: -value for i, (_, value) in enumerate(items)}, {}, 0, "BINARY")
        bqm.add_linear_equality_constraint(load, 1 + max([0, *(v for _, v in items)]), -room)
        return bqm

    def backward(self, instance, sample):
        return {i for i in range(len(instance.items)) if sample[i]}

    def source_optimum(self, instance, energy):
        return -energy


class Fixed(Faulty):
    """Every ground state is a best packing, and its energy is minus its value."""

    def bits(self, capacity):
        return capacity.bit_length()
