"""Every chain between two problems, ranked by its declared growth."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from inspect import signature
from itertools import islice
from os import PathLike

from reductions.catalog.chain import links_in
from reductions.catalog.finding import ProblemLike, ReductionLike, address_of, find_reductions
from reductions.catalog.polynomial import Polynomial
from reductions.catalog.reduction import Reduction, keeps_answers, ready
from reductions.catalog.registry import all_reductions, defined_in
from reductions.instances.fields import Integer
from reductions.instances.problem import Problem, is_case_of, layout
from reductions.runtime.loading import file_of, load_file

Bounds = dict[str, Polynomial]

_MOST_ROUTES = 20_000
_TYPICAL_MEASURE = 1000


@dataclass(frozen=True, eq=False)
class Route:
    """Steps from a problem, with bounds on the measures at the end by those at the start."""

    source: type[Problem]
    steps: tuple[Reduction, ...] = ()
    bounds: Bounds | None = None
    """None before the first step."""
    gaps: int = 0
    """How many steps declare no polynomial overhead."""
    size: Polynomial | None = None
    """The sum of the bounds on things counted, after the last step where that is known."""
    size_is_final: bool = True

    @property
    def target(self) -> type[Problem]:
        return self.steps[-1].target if self.steps else self.source

    @property
    def name(self) -> str:
        return ",".join(step.name for step in self.steps)

    @property
    def address(self) -> str:
        return ",".join(map(address_of, self.steps))

    @property
    def degree(self) -> int | None:
        if not self.size_is_final:
            return None
        return 1 if self.size is None else self.size.degree

    @property
    def rank(self) -> tuple[object, ...]:
        size = Polynomial.named("size") if self.size is None else self.size
        typical = size.at(dict.fromkeys(size.names, _TYPICAL_MEASURE))
        return self.gaps, not self.size_is_final, size.degree, typical, len(self.steps), self.name

    @property
    def constant_k(self) -> int | None:
        """The declared bound on the target's parameter, if that is a constant."""
        bound = (self.bounds or {}).get(layout(self.target).parameter or "")
        return None if bound is None or bound.degree else int(bound.at({}))

    def then(self, step: Reduction, declared: Bounds) -> "Route":
        known, bounds = self.bounds, declared
        if known is not None:
            usable = {name: x for name, x in declared.items() if x.names <= known.keys()}
            bounds = {name: Polynomial.of(x.at(known)) for name, x in usable.items()}
        counted = [name for name in declared if not _is_parameter(step.target, name)]
        final = bool(counted) and bounds.keys() >= set(counted)
        size = Polynomial.of(sum(bounds[name] for name in counted)) if final else self.size
        steps = (*self.steps, step)
        return Route(self.source, steps, bounds, self.gaps + (not counted), size, final)


def own_reductions(
    using: Iterable[ReductionLike], problems: Iterable[ProblemLike] = ()
) -> list[Reduction]:
    """Those that are named, and those in the files of these problems."""
    names = [using] if isinstance(using, str | PathLike | type | Reduction) else list(using)
    for problem in problems:
        file = file_of(problem) if isinstance(problem, str) else None
        if file and defined_in(load_file(file), Reduction):
            names.append(file)
    found = [reduction for name in names for reduction in find_reductions(name)]
    steps = (step for x in found for step in links_in(x))
    return list(filter(keeps_answers, steps))


def with_catalogue(own: list[Reduction]) -> list[Reduction]:
    steps = [*filter(keeps_answers, map(ready, all_reductions().values())), *own]
    return list({type(step): step for step in steps}.values())


def declared_bounds(step: Reduction) -> Bounds:
    """Empty if the step declares no overhead, or one that is not a polynomial."""
    overhead = step.declared_overhead
    if overhead is None:
        return {}
    try:
        found = step.overhead_for({x: Polynomial.named(x) for x in signature(overhead).parameters})
        return {name: Polynomial.of(bound).rising() for name, bound in (found or {}).items()}
    except (TypeError, AttributeError):
        return {}


def routes(
    source: type[Problem], target: type[Problem], steps: Sequence[Reduction], up_to_k: int = 0
) -> list[Route]:
    """Least growth first. A problem is met twice only to raise a fixed k, as far as ``up_to_k``."""
    useful = [(step, declared_bounds(step)) for step in _leading_to(target, steps)]

    def arrivals() -> Iterator[Route]:
        queue = deque([Route(source)])
        for _ in range(_MOST_ROUTES):
            if not queue:
                return
            route = queue.popleft()
            if is_case_of(route.target, target):
                yield route
            met = {source, *(step.target for step in route.steps)}
            for step, declared in useful:
                if is_case_of(route.target, step.source):
                    if step.target not in met:
                        queue.append(route.then(step, declared))
                    elif step.target is route.target and (k := route.constant_k) is not None:
                        longer = route.then(step, declared)
                        queue += [longer] if k < (longer.constant_k or 0) <= up_to_k else []

    return sorted(arrivals(), key=lambda route: route.rank)


def _leading_to(target: type[Problem], steps: Sequence[Reduction]) -> list[Reduction]:
    wanted = [target]
    for problem in wanted:
        starts = (step.source for step in steps if is_case_of(step.target, problem))
        wanted += [start for start in dict.fromkeys(starts) if start not in wanted]
    return [step for step in steps if any(is_case_of(step.target, x) for x in wanted)]


def _is_parameter(problem: type[Problem], measure: str) -> bool:
    later = dict(islice(layout(problem).kinds.items(), 1, None))
    return isinstance(later.get(measure), Integer)
