"""Which instances a reduction is searched on, and in what order.

A plan looks only at counts and at work, which are the same on every run. The one exception is that
it stops growing the instances when the construction's time explodes.
"""

from collections.abc import Iterable, Iterator

import networkx as nx

from reductions.catalog.reduction import Reduction
from reductions.instances.errors import InputError
from reductions.instances.generators.exhaustive import instance_spaces
from reductions.instances.generators.named_graphs import named_graphs
from reductions.instances.problem import Problem
from reductions.round_trips.growth import assess
from reductions.search.cases import Streamed
from reductions.search.plan import (
    WITNESSES_IF_GIVEN,
    Request,
    Stage,
    given,
    is_about_a_graph,
    listed,
    steered,
    ungenerated,
)

_ENOUGH_OF_EACH_ANSWER = 20
_LISTED_UP_TO = 7
_LISTED_TWICE_AT = 5
"""Here the graph classes get many witnesses each, and then the labelled graphs get one."""
_LISTED_LIMIT, _LISTED_LIMIT_ON_REQUEST = 1_100, 100_000
_RANDOM_SIZES = (2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 28, 36)
_SPARSE_SIZES = (3, 4, 5, 6)
_RANDOM_COUNT, _RANDOM_SIZE = 200, 20

_LISTED_WORK, _RANDOM_WORK = 4_000_000, 2_000_000
_WORK_EACH = 400_000
_SLOW_CONSTRUCTION_SECONDS = 0.003
_PLAIN_UP_TO, _PLAIN_WORK = 6, 6_000_000


def stages(reduction: Reduction, request: Request) -> Iterator[Stage]:
    problem = reduction.source
    can_draw = hasattr(problem, "random") or reduction.defines("random")
    needs_fields = request.exhaustive is not None or not (can_draw or request.stream)
    if needs_fields and (fields := ungenerated(problem)):
        raise InputError(
            f"{problem.__name__}.{fields[0]} holds arbitrary data, which cannot be generated. "
            "Declare it with a type from reductions.fields; or, for random instances, give the "
            "problem a classmethod random(cls, size, rng)"
        )
    if request.is_default:
        yield from _default_stages(problem, request)
    if request.exhaustive is not None:
        # Refuse a size that cannot be listed before spending time on the smaller ones.
        instance_spaces(problem, request.exhaustive, _LISTED_LIMIT_ON_REQUEST)
        for size in range(request.exhaustive + 1):
            yield from listed(problem, size, _LISTED_LIMIT_ON_REQUEST, request)
    if request.stream is not None:
        yield given(problem, request, reduction.target)
    if request.random is not None:
        size = _RANDOM_SIZE if request.size is None else request.size
        yield steered(size, request.random, request)


def _default_stages(problem: type[Problem], request: Request) -> Iterator[Stage]:
    largest = _RANDOM_SIZES[-1] if request.size is None else request.size
    done: list[Stage] = []
    yield from _while_affordable(_small_cases(problem, request, largest), _LISTED_WORK, done)
    if is_about_a_graph(problem) and (named := [x for x in named_graphs() if len(x) <= largest]):
        lines = (((0, nx.to_graph6_bytes(graph, header=False).strip()),) for graph in named)
        parts = [Streamed("named graphs", line) for line in lines]
        stage = Stage(
            "given",
            None,
            "well-known graphs, such as Petersen's",
            parts,
            len(parts),
            request.witnesses or WITNESSES_IF_GIVEN,
        )
        yield from _while_affordable([stage], _RANDOM_WORK, done)
    sizes = [size for size in (*_RANDOM_SIZES, 50, 70, 100, 150, 200) if size < largest] + [largest]
    random = (steered(n, _RANDOM_COUNT * 6 // max(n, 6), request) for n in sizes)
    yield from _while_affordable(random, _RANDOM_WORK, done, stages_left=len(sizes))
    sparse_sizes = [size for size in _SPARSE_SIZES if size <= largest]
    if sparse_sizes and (done[-1].size or 0) < sparse_sizes[-1]:
        # The targets are costly to decide. Many that are quick find more than a few that are not.
        for size in sparse_sizes:
            stage = steered(size, _RANDOM_COUNT, request, densest=0.2)
            stage.work_each, stage.work = _WORK_EACH / 20, _RANDOM_WORK / 2
            done.append(stage)
            yield stage
    for wanted in ("yes", "no"):
        for size in [size for size in (3, 4, 2, 5, 6, 8) if size <= largest]:
            missing = _ENOUGH_OF_EACH_ANSWER - sum(getattr(x.tally, wanted) for x in done)
            if missing > 0:
                stage = steered(size, missing, request, wanted)
                stage.work_each, stage.work = 5 * _WORK_EACH, 2 * _RANDOM_WORK
                done.append(stage)
                yield stage


def _small_cases(problem: type[Problem], request: Request, largest: int) -> Iterator[Stage]:
    for size in range(0 if ungenerated(problem) else min(_LISTED_UP_TO, largest) + 1):
        limits = [_LISTED_LIMIT]
        if size == _LISTED_TWICE_AT and is_about_a_graph(problem):
            limits.insert(0, _LISTED_LIMIT // 10)
        for limit in limits:
            for stage in listed(problem, size, limit, request, scattered=True):
                stage.plain_work = _PLAIN_WORK if size <= _PLAIN_UP_TO else 0
                yield stage


def _while_affordable(
    planned: Iterable[Stage], work: float, done: list[Stage], stages_left: int | None = None
) -> Iterator[Stage]:
    """Share out some work. Stop when it is used up, or when larger instances would be no use."""
    points = {}
    for place, stage in enumerate(planned):
        share = work / (stages_left - place) if stages_left else work / 2
        stage.work, stage.work_each = share, _WORK_EACH
        yield stage
        done.append(stage)
        tally = points[stage.size or 0] = stage.tally
        work -= tally.work
        slow = tally.construct_seconds > _SLOW_CONSTRUCTION_SECONDS * tally.instances
        if work <= 0 or 4 * tally.undecided > tally.instances:
            return
        if slow and assess(list(points.items())).exponential:
            stage.exploded = True
            return
