"""Which instances a lemma is checked on, in batches that are small, picklable and seeded."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import Any, Literal

from reductions.instances.errors import InputError
from reductions.instances.generators.exhaustive import instance_spaces
from reductions.instances.generators.random_instances import random_instance
from reductions.lemmas.lemma import Lemma

_BATCHES_PER_SPACE = 8
_MOST_IN_A_BATCH = 200
_RANDOM_IN_A_BATCH = 10


@dataclass(frozen=True)
class Batch:
    origin: Literal["examples", "listed", "random"]
    size: int = 0
    scope: str = ""
    space: int = 0
    start: int = 0
    stop: int = 0

    def instances(self, lemma: type[Lemma], seed: int) -> Iterator[Any]:
        rng = Random(f"{seed} {self}")
        if self.origin == "examples":
            yield from lemma().examples()
        elif self.origin == "listed":
            space = instance_spaces(lemma.over, self.size, lemma.listing_limit)[self.space]
            yield from space.take(self.start, self.stop, rng)
        else:
            drawn = (
                random_instance(lemma.over, self.size, rng) for _ in range(self.start, self.stop)
            )
            yield from (instance for instance in drawn if instance is not None)


def batches(
    lemma: type[Lemma], exhaustive: int | None, random: int | None, size: int | None
) -> Iterator[Batch]:
    """The lemma's examples, then all small instances from the smallest up, then random ones.

    A size that cannot be listed is refused at once.
    """
    small = _capped(lemma, lemma.exhaustive if exhaustive is None else exhaustive)
    try:
        listed = [batch for each in range(small + 1) for batch in _listed(lemma, each)]
    except InputError as error:
        # A problem that draws its own instances need not be able to list them.
        if not hasattr(lemma.over, "random"):
            raise InputError(f"{lemma.id}: {error}") from None
        listed, small = [], 0
    top = _capped(lemma, lemma.size if size is None else size)
    sizes = range(min(small + 1, top) if size is None else top, top + 1)
    drawn = _random(sizes, lemma.random if random is None else random)
    return chain([Batch("examples")], listed, drawn)


def _random(sizes: range, count: int) -> Iterator[Batch]:
    for place, size in enumerate(sizes):
        share = (count + place) // len(sizes)
        for start in range(0, share, _RANDOM_IN_A_BATCH):
            yield Batch("random", size, start=start, stop=min(start + _RANDOM_IN_A_BATCH, share))


def _listed(lemma: type[Lemma], size: int) -> Iterator[Batch]:
    for number, space in enumerate(instance_spaces(lemma.over, size, lemma.listing_limit)):
        width = min(1 + space.length // _BATCHES_PER_SPACE, _MOST_IN_A_BATCH)
        for start in range(0, space.length, width):
            yield Batch("listed", size, space.scope, number, start, start + width)


def _capped(lemma: type[Lemma], size: int) -> int:
    return size if lemma.largest is None else min(size, lemma.largest)
