"""Linear separation by the simplex method, in integers."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from reductions.solvers.budget import Budget

Multipliers = dict[int, int]
Weights = dict[int, int]
CONSTANT = -1
"""The key of the constant term among the weights."""


def separate_exactly(
    rows: Sequence[Sequence[int]], labels: Sequence[bool], budget: Budget
) -> tuple[Multipliers, None] | tuple[None, Weights]:
    """Positive multipliers under which the positives and the negatives have the same sum, or else
    weights by coordinate whose sum is above 0 on each positive and below 0 on each negative.

    ``rows`` lists each example's coordinates with a one. This is phase 1 on "signed multipliers
    cancel, and add up to 1". By Farkas's lemma the dual values separate when that fails.
    """
    signs = [1 if label else -1 for label in labels]
    width = len(rows)
    equations = {CONSTANT: signs}
    for example, ones in enumerate(rows):
        for coordinate in ones:
            if coordinate not in equations:
                equations[coordinate] = [0] * width
            equations[coordinate][example] = signs[example]
    # A row is: its equation, its right-hand side, and its row of the basis's inverse.
    height = len(equations) + 1
    tableau = [
        [*equation, int(row == height - 1), *[0] * row, 1, *[0] * (height - 1 - row)]
        for row, equation in enumerate([*equations.values(), [1] * width])
    ]
    gains = [sum(column) for column in zip(*tableau, strict=True)]
    basis: dict[int, int] = {}
    scale = 1
    while gains[width] and (best := max(gains[:width], default=0)) > 0:
        entering = gains.index(best)
        leaving = _lexicographic_minimum(tableau, entering, width)
        pivot_row = tableau[leaving]
        pivot = pivot_row[entering]
        for row in (*tableau, gains):
            factor = row[entering]
            if row is not pivot_row and (factor or pivot != scale):
                # Bareiss: the division by the previous pivot is always exact.
                row[:] = [
                    (pivot * a - factor * b) // scale for a, b in zip(row, pivot_row, strict=True)
                ]
                budget.spend(len(row) / 8)
        basis[leaving], scale = entering, pivot
    if not gains[width]:
        return _lowest_terms({example: tableau[row][width] for row, example in basis.items()}), None
    duals = zip(equations, gains[width + 1 :], strict=False)
    return None, _lowest_terms({coordinate: -dual for coordinate, dual in duals})


def _lexicographic_minimum(tableau: list[list[int]], entering: int, start: int) -> int:
    """The ratio test, with ties broken so that no basis can come back."""
    rows = [number for number, row in enumerate(tableau) if row[entering] > 0]
    for column in range(start, len(tableau[0])):
        if len(rows) == 1:
            break
        ratios = [
            tableau[r][column] and Fraction(tableau[r][column], tableau[r][entering]) for r in rows
        ]
        least = min(ratios)
        rows = [row for row, ratio in zip(rows, ratios, strict=True) if ratio == least]
    return rows[0]


def _lowest_terms(numbers: dict[int, int]) -> dict[int, int]:
    divisor = gcd(*numbers.values())
    return {key: number // divisor for key, number in numbers.items() if number}
