"""Real runs outrank a proof: the short search before one, and the replay of a suspect."""

from collections.abc import Callable, Iterator

from reductions.catalog.reduction import Reduction
from reductions.round_trips.counterexample import Counterexample
from reductions.round_trips.property import ReductionProperty
from reductions.round_trips.round_trip import of_a_step
from reductions.runtime.progress import Progress
from reductions.search import probes
from reductions.search.findings import Finding
from reductions.search.plan import Request, Search, Stage, rerun
from reductions.search.runner import search
from reductions.search.settings import Settings


class _Planned(ReductionProperty):
    def __init__(self, reduction: Reduction, plan: Callable[[Request], Iterator[Stage]]) -> None:
        super().__init__(reduction)
        self._plan, self.lines = plan, frozenset()

    def stages(self, search: Search) -> Iterator[Stage]:
        return self._plan(search.request)


def short_search(
    reduction: Reduction,
    settings: Settings,
    size: int | None = None,
    progress: Progress | None = None,
) -> Search:
    """Round trips, steps and the overhead, on instances of any size or of those up to one."""
    claim = _Planned(reduction, lambda request: probes.short(reduction, reduction.source, request))
    return search(claim, Request(size=size, seed=settings.seed), settings, progress)


def replay(reduction: Reduction, suspect: Finding, settings: Settings) -> Search:
    """A round trip on an instance where something went wrong, which is shrunk if it fails."""
    claim = _Planned(reduction, lambda _: iter([rerun(suspect)]))
    return search(claim, Request(seed=settings.seed), settings)


def counterexample_in(found: Search) -> Counterexample | None:
    return next(map(of_a_step, found.findings.values()), None)
