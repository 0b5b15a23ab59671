from collections import Counter
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.problems import ThreeDimensionalMatching, ThreePartition

Part = tuple[str, int, int, int]
"""Its role, a triple's position, one of the three places, and 1 for "taken" or 0 for "left"."""

_ROLES = {"link": (1, 4, -5), "token": (12, 30, 70), "holder": (-13, -34, -65)}
"""Three of these add up to 0 only as the three links, or as the three roles of one place."""
_SIGNS = ((1, 0), (-1, 1), (0, -1))
"""Multiples of these add up to 0 only if the factors are equal."""


class ThreeDimensionalMatchingToThreePartition(Reduction, name="3d-matching-to-3-partition"):
    """Triples hold a perfect matching iff the numbers split into threes with equal sums.

    Each place of each triple brings a holder, a "taken" and a "left" link, and a token for its
    element. Of the tokens for one element in one place, the first is "taken" and the rest "left".
    Digits in a large base allow two kinds of group: a holder with one of its links and a token in
    the same state; and three links of one triple, in one state. So a triple is taken or left whole.

    The numbers are polynomial in the size, and lie between a quarter and a half of a group's sum,
    so this shows strong NP-hardness. An element that is missing from a place gives a fixed no.
    """

    source = ThreeDimensionalMatching
    target = ThreePartition
    reference = "This project's own, with no step through 4-partition"

    @staticmethod
    def overhead(elements: int, triples: int) -> dict[str, int]:
        return {"numbers": 12 * triples + 1, "bits": 2 * triples + elements + 30}

    def construct(self, instance: ThreeDimensionalMatching) -> ThreePartition:
        triples, number = instance.triples, {x: i for i, x in enumerate(instance.elements)}
        if len({slot for triple in triples for slot in enumerate(triple)}) < 3 * len(number):
            return ThreePartition([1])
        m, n = 4 * len(triples), 4 * len(number)  # Bases in which three digits never carry.
        offsets = []
        for role, t, place, taken in _parts(instance):
            a, b = _SIGNS[place]
            triple, state = t * (a + b * m), taken * (a + b * 8)
            element = number[triples[t][place]]
            x, y, z = {
                "link": (triple, 0, -state),
                "token": (0, element, state),
                "holder": (-triple, -element, 0),
            }[role]
            offsets.append(((_ROLES[role][place] * m * m + x) * n + y) * 64 + z)
        middle = 4 * max(map(abs, offsets), default=0) + 1
        return ThreePartition([middle + offset for offset in offsets])

    def forward(self, instance: ThreeDimensionalMatching, matching: set[Any]) -> dict[int, int]:
        """The holders of the matching get the "taken" tokens, and the others the "left" ones."""
        triples, parts, group = instance.triples, _parts(instance), {}
        tokens: dict[Any, list[int]] = {}
        for i, (role, t, place, taken) in enumerate(parts):
            if role == "token":
                tokens.setdefault((place, triples[t][place], taken), []).append(i)
        for i, (role, t, place, taken) in enumerate(parts):
            state = int(triples[t] in matching)
            if role == "link":
                group[i] = 4 * t + (place if taken == state else 3)
            elif role == "holder":
                group[i] = group[tokens[place, triples[t][place], state].pop()] = 4 * t + place
        return group

    def backward(self, instance: ThreeDimensionalMatching, group: dict[int, int]) -> set[Any]:
        """Take the triples whose first holder is with its "taken" link."""
        at = {part: group[i] for i, part in enumerate(_parts(instance))}
        triples = enumerate(instance.triples)
        return {triple for t, triple in triples if at["holder", t, 0, 0] == at["link", t, 0, 1]}

    def example(self) -> ThreeDimensionalMatching:
        return ThreeDimensionalMatching(2, [(0, 0, 1), (0, 1, 1), (1, 1, 0)])


def _parts(instance: ThreeDimensionalMatching) -> list[Part]:
    parts, seen = [], Counter[Any]()
    for t, triple in enumerate(instance.triples):
        for place, x in enumerate(triple):
            seen[place, x] += 1
            states = [("holder", 0), ("link", 0), ("link", 1), ("token", int(seen[place, x] == 1))]
            parts += [(role, t, place, taken) for role, taken in states]
    return parts
