"""Problems that ask for at most k items that meet each of some groups."""

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Any

from reductions.solvers.methods.hitting_sets import HittingSets
from reductions.solvers.run import No, Run


def meet_all(
    key: Hashable,
    items: Collection[Any],
    groups: Callable[[], Iterable[Iterable[Any]]],
    k: int,
    run: Run,
) -> set[Any] | No:
    """``key`` stands for the items and groups, whose work is kept from one k to the next."""

    def prepare() -> tuple[list[Any], HittingSets | None]:
        number = {item: place for place, item in enumerate(items)}
        sets = [sorted(map(number.__getitem__, group)) for group in groups()]
        return list(number), HittingSets(sets, [1] * len(number), run) if all(sets) else None

    listed, method = run.remember((meet_all, key), prepare)
    if method is None:
        return No("one requirement is met by nothing")
    try:
        chosen = method.within(k)
    finally:
        run.refuted_bound = method.lower - 1
    return No() if chosen is None else {listed[place] for place in chosen}
