"""All witnesses of an instance, found only when a step looks past the first few."""

from collections import UserList
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any

from reductions.instances import plain
from reductions.instances.modelling import listed_witnesses
from reductions.instances.problem import Problem
from reductions.solvers.decide import Solver, checked_witness
from reductions.solvers.derived import all_witnesses
from reductions.solvers.run import PYSAT

_MOST_CANDIDATES = 100_000
_MOST_BY_SOLVER = 2000


class WitnessList(UserList[Any]):
    """A list whose beginning is a sample. Whatever needs more than that calls for the rest."""

    sample: list[Any]
    _rest: Callable[[], list[Any]]

    @classmethod
    def of(cls, sample: list[Any], rest: Callable[[], list[Any]]) -> "WitnessList":
        made = cls.__new__(cls)
        made.sample, made._rest = sample, rest
        return made

    @cached_property
    def data(self) -> list[Any]:  # type: ignore[override]
        return self.sample + self._rest()

    @property
    def known(self) -> list[Any]:
        """As much of the list as has been found."""
        return self.data if "data" in vars(self) else self.sample

    def __iter__(self) -> Iterator[Any]:
        yield from (known := self.known)
        yield from self.data[len(known) :]

    def __bool__(self) -> bool:
        return bool(self.known)

    def __contains__(self, witness: object) -> bool:
        return witness in iter(self)

    def __getitem__(self, place: Any) -> Any:
        is_slice = isinstance(place, slice)
        ends = (place.start or 0, place.stop, place.step or 1) if is_slice else (place, place + 1)
        early = all(end is not None and 0 <= end <= len(self.known) for end in ends)
        return (self.known if early else self.data)[place]

    def __copy__(self) -> "WitnessList":
        return self.copy()

    def __repr__(self) -> str:
        return plain.text(self.known) + ("" if "data" in vars(self) else " and perhaps more")


def every_witness(instance: Problem, solver: Solver, rng: Random) -> dict[Any, Any] | None:
    """Each witness under its frozen value, or None if they cannot all be listed."""
    shape = instance.witness_shape
    if (tried := listed_witnesses(instance, _MOST_CANDIDATES, solver.budget.spend)) is not None:
        found = list(tried)
    elif shape.finite and len(shape.exact_unknowns()) == 1:
        listed = islice(all_witnesses(instance, solver.runs[PYSAT], rng), _MOST_BY_SOLVER + 1)
        found = [checked_witness(instance, witness) for witness in listed]
        if len(found) > _MOST_BY_SOLVER:
            return None
    else:
        return None
    return {plain.frozen(witness): witness for witness in found}
