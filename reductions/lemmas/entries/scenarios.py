"""Finite classes, with distributions on which they are hard to learn."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reductions.instances.matrices import unpacked
from reductions.learning.capacity.truth_tables import largest_shattered
from reductions.lemmas.entries.simulation import exactly

Numbers = NDArray[Any]


@dataclass
class Scenario:
    """Masses are whole numbers, so that true errors are exact."""

    name: str
    tables: list[int]
    masses: list[tuple[int, int]]
    """For each point, with the label 0 and with the label 1."""

    def __str__(self) -> str:
        return f"{self.name} ({len(self.tables):,} functions)"

    @property
    def ln_size(self) -> float:
        return log(len(self.tables))

    @cached_property
    def dimension(self) -> int:
        return len(largest_shattered(self.tables, len(self.masses)))

    @cached_property
    def _weights(self) -> Numbers:
        return np.array(self.masses).ravel()

    @property
    def total(self) -> int:
        return int(self._weights.sum())

    @cached_property
    def _loss(self) -> Numbers:
        values = unpacked(self.tables, len(self.masses))
        return np.stack([values, ~values], axis=2).reshape(len(values), -1).astype(np.int64)

    @cached_property
    def errors(self) -> Numbers:
        """The true error of each function, times `total`."""
        return self._loss @ self._weights

    def bad(self, epsilon: float) -> Numbers:
        """For each function, whether its true error is at least the best plus epsilon."""
        excess: Numbers = self.errors - self.errors.min()
        return excess >= ceil(exactly(epsilon) * self.total)

    def mistakes(self, length: int, trials: int, rng: np.random.Generator) -> Numbers:
        """For each of so many random samples, how many of its examples each function gets wrong."""
        return rng.multinomial(length, self._weights / self.total, trials) @ self._loss.T

    def misleading(self, mistakes: Numbers, epsilon: float) -> Numbers:
        """For each sample, whether any of the functions that are best on it is bad."""
        best = mistakes == mistakes.min(axis=1, keepdims=True)
        return np.asarray((best & self.bad(epsilon)).any(axis=1))


def noisy(n: int, epsilon: float, rng: np.random.Generator) -> Iterator[Scenario]:
    """Labels that are nearly coin flips, on a shattered set; and a random class."""
    for factor in (1, 2):
        bias = factor * exactly(epsilon)
        masses = (bias.denominator + bias.numerator, bias.denominator - bias.numerator)
        name = f"equally likely points whose two labels differ in chance by {factor}ε"
        yield Scenario(name, list(range(1 << n)), [masses] * n)
    drawn = rng.integers(1, 30, (n + 2, 2)).tolist()
    yield Scenario("a random distribution", _random_tables(n, rng), list(map(tuple, drawn)))


def realizable(n: int, epsilon: float, rng: np.random.Generator) -> Iterator[Scenario]:
    """Errors that hide on rare points; and a random class."""
    share, whole = exactly(epsilon).as_integer_ratio()
    for factor in (1, 2):
        masses = [(factor * share, 0)] * n + [(n * (whole - factor * share), 0)]
        name = f"rare points of total mass {factor}ε, and one common point"
        yield Scenario(name, list(range(1 << n)), masses)
    # No two functions fail on the same point, which makes the union bound nearly exact.
    rivals = min(2 * n, floor(1 / exactly(epsilon)))
    masses = [(share, 0)] * rivals + [(whole - rivals * share, 0)]
    name = "rivals that are each wrong on one point of mass ε"
    yield Scenario(name, [0, *(1 << i for i in range(rivals))], masses)
    tables = _random_tables(n, rng)
    drawn = enumerate((rng.integers(1, 6, n + 2) ** 2).tolist())
    masses = [(0, mass) if tables[0] >> x & 1 else (mass, 0) for x, mass in drawn]
    yield Scenario("a random distribution", tables, masses)


def _random_tables(n: int, rng: np.random.Generator) -> list[int]:
    tables: list[int] = rng.choice(4 << n, rng.integers(1, 1 << n) + 1, replace=False).tolist()
    return tables
