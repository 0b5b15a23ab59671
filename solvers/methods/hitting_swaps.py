"""Rule out hitting sets that one removal, or one swap, makes lighter or more preferred.

The lightest and most preferred hitting set survives, and a solver has far fewer others to refute.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from reductions.solvers.budget import Budget

_MOST_NEIGHBOURS = 24
_FEWEST_ELEMENTS = 40


def swaps(
    sets: Sequence[Sequence[int]], weights: Sequence[int], budget: Budget
) -> Iterator[tuple[int, int, list[int]]]:
    """An element, one to take in its place, and others: not all of those are in without that one.

    An element that stands in its own place is simply left out: it and the others are not all in.
    """
    degrees, neighbours = Counter(chain(*sets)), defaultdict[int, set[int]](set)
    if len(degrees) < _FEWEST_ELEMENTS:
        return
    for u, v in (members for members in sets if len(members) == 2):
        neighbours[u].add(v)
        neighbours[v].add(u)
    rank = {x: (weights[x], -degree, x) for x, degree in degrees.items()}
    for element, around in sorted(neighbours.items()):
        if len(around) == degrees[element] <= _MOST_NEIGHBOURS:
            budget.spend(len(around) ** 2)
            yield element, element, sorted(around)
            for other in sorted(x for x in around if rank[x] < rank[element]):
                yield element, other, sorted(around - neighbours[other] - {other})
