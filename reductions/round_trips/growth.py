"""How a construction's output and running time grow with its input."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import log, sqrt
from statistics import linear_regression, variance
from typing import Any

from reductions.search.tally import Tally

_EXPONENTIAL_DEGREE = 5.5
"""Over the sizes that a search reaches, 2^n looks like a polynomial of this degree or more."""
_NOTICEABLE_SECONDS = 0.001
_NOTICEABLE_LENGTH = 1000
_SPAN = 1.5
_LARGEST_ERROR = 0.5
"""The standard error past which a fitted exponent says nothing."""

Point = tuple[int, Tally]


@dataclass
class Growth:
    size_exponent: float | None = None
    """The target's length is about the source's length to this power, if a power fits."""
    time_exponent: float | None = None
    exponential: bool = False
    warning: str | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def assess(points: Sequence[Point]) -> Growth:
    """From the totals at each size, smallest first, all drawn in the same way."""
    points = [(size, tally) for size, tally in points if size >= 2 and tally.target_length]
    if len(points) < 3:
        return Growth()
    sizes = [size for size, _ in points]
    sources = [tally.source_length / tally.instances for _, tally in points]
    targets = [tally.target_length / tally.instances for _, tally in points]
    times = [tally.construct_seconds / tally.instances for _, tally in points]
    growth = Growth(_exponent(sources, targets), _exponent(sources, times))
    unexplained = times[-1] / targets[-1] > 2 * times[-3] / targets[-3]  # By the output's length.
    if targets[-1] > _NOTICEABLE_LENGTH and _explodes(sizes, targets):
        growth.exponential = True
        growth.warning = "The target's size looks exponential, so this may not be a reduction."
    elif times[-1] > _NOTICEABLE_SECONDS and unexplained and _explodes(sizes, times):
        growth.exponential = True
        growth.warning = (
            "The construction's time looks exponential. One that solves the source by brute force "
            "passes every check here, but is not a polynomial-time reduction."
        )
    elif sources[-1] > 3 * sources[0] and targets[-1] < 1.2 * targets[0]:
        growth.warning = (
            "The target does not grow with the source, so the construction must be solving the "
            "source itself. Unless P = NP, that takes more than polynomial time."
        )
    return growth


def _exponent(xs: list[float], ys: list[float]) -> float | None:
    """None unless the last few points rise, or stay level, along a power of x."""
    xs, ys = xs[-5:], ys[-5:]
    if min(xs + ys) <= 0 or max(xs) < _SPAN * min(xs):
        return None
    xs, ys = list(map(log, xs)), list(map(log, ys))
    slope = linear_regression(xs, ys).slope
    scatter = variance(y - slope * x for x, y in zip(xs, ys, strict=True))
    error = sqrt(scatter / variance(xs) / (len(xs) - 2))
    exponent = round(slope, 1) + 0.0
    return exponent if exponent >= 0 and error <= _LARGEST_ERROR else None


def _explodes(sizes: list[int], amounts: list[float]) -> bool:
    """Whether the degree over the last stretch of sizes is high, and the rise steady."""
    start = max((i for i, size in enumerate(sizes) if size * _SPAN <= sizes[-1]), default=0)
    start = min(start, len(sizes) - 3)
    degree = log(amounts[-1] / amounts[start]) / log(sizes[-1] / sizes[start])
    return degree >= _EXPONENTIAL_DEGREE and amounts[-2] > 2 * amounts[start]
