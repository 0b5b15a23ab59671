"""Which instances a search checks, and in what order.

A plan looks only at counts and at work, which are the same on every run. The one exception is that
it stops growing the instances when the construction's time explodes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from pathlib import Path
from random import Random
from typing import Any

import networkx as nx

from reductions.catalog.reduction import Reduction
from reductions.instances.errors import InputError
from reductions.instances.fields.graphs import SimpleGraph
from reductions.instances.fields.kind import Kind
from reductions.instances.formats import graph6_lines, read_json
from reductions.instances.generators.exhaustive import instance_spaces
from reductions.instances.generators.named_graphs import named_graphs
from reductions.instances.problem import Problem, layout
from reductions.round_trips.growth import assess
from reductions.search.cases import Cases, Listed, Steered, Stored, Streamed
from reductions.search.tally import Tally
from reductions.search.witnesses import MANY_WITNESSES

_WITNESSES_PER_STAGE = 6_000
_WITNESSES_IF_RANDOM, _WITNESSES_IF_GIVEN = 8, 2
_ENOUGH_OF_EACH_ANSWER = 20

_LISTED_UP_TO = 7
_LISTED_TWICE_AT = 5
"""Here the graph classes get many witnesses each, and then the labelled graphs get one."""
_LISTED_LIMIT, _LISTED_LIMIT_ON_REQUEST = 1_100, 100_000
_RANDOM_SIZES = (2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 28, 36)
_SPARSE_SIZES = (3, 4, 5, 6)
_RANDOM_COUNT, _RANDOM_SIZE = 200, 20

_LISTED_WORK, _RANDOM_WORK = 4_000_000, 2_000_000
_WORK_EACH, _WORK_EACH_ON_REQUEST = 400_000, 30_000_000
_SLOW_CONSTRUCTION_SECONDS = 0.003
_PLAIN_UP_TO, _PLAIN_WORK = 6, 6_000_000
_STREAM_BATCH = 128


@dataclass(frozen=True)
class Request:
    """With none of these, the default search."""

    exhaustive: int | None = None
    random: int | None = None
    size: int | None = None
    stream: str | Path | None = None
    witnesses: int | None = None
    seed: int = 0

    @property
    def is_default(self) -> bool:
        return self.exhaustive is None and self.random is None and self.stream is None

    @property
    def is_replay(self) -> bool:
        """Whether the stream is one saved instance."""
        return ".json" in Path(self.stream or "").suffixes


@dataclass
class Stage:
    phase: str
    """One of "listed", "random" and "given"."""
    size: int | None
    scope: str
    parts: Iterable[Cases] = field(repr=False)
    length: int | None
    """The number of parts, if it is known."""
    witnesses: int
    work_each: float = _WORK_EACH_ON_REQUEST
    work: float = inf
    plain_work: float = 0
    """Further work, for deciding both sides from their definitions."""
    tally: Tally = field(default_factory=Tally)
    parts_done: int = 0
    complete: bool = False
    exploded: bool = False
    """The construction's time grew so fast that no larger size was tried."""
    checksum: int = 0
    """Of the part of a stream that has been checked."""

    def to_json(self) -> dict[str, Any]:
        counts = ("instances", "yes", "no", "undecided", "witnesses", "fully_mapped")
        described = {"phase": self.phase, "size": self.size, "scope": self.scope}
        return described | {"complete": self.complete} | {x: getattr(self.tally, x) for x in counts}


def stages(reduction: Reduction, request: Request) -> Iterator[Stage]:
    """Each stage must be run, and its tally filled in, before the next is asked for."""
    problem = reduction.source
    can_draw = hasattr(problem, "random") or reduction.defines("random")
    needs_fields = request.exhaustive is not None or not (can_draw or request.stream)
    if needs_fields and (fields := _ungenerated(problem)):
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
            yield from _listed(problem, size, _LISTED_LIMIT_ON_REQUEST, request)
    if request.stream is not None:
        yield _given(problem, request)
    if request.random is not None:
        size = _RANDOM_SIZE if request.size is None else request.size
        yield _random(size, request.random, request)


def _default_stages(problem: type[Problem], request: Request) -> Iterator[Stage]:
    largest = _RANDOM_SIZES[-1] if request.size is None else request.size
    done: list[Stage] = []
    yield from _while_affordable(_small_cases(problem, request, largest), _LISTED_WORK, done)
    if _is_about_a_graph(problem) and (named := [x for x in named_graphs() if len(x) <= largest]):
        lines = (((0, nx.to_graph6_bytes(graph, header=False).strip()),) for graph in named)
        parts = [Streamed("named graphs", line) for line in lines]
        stage = Stage(
            "given",
            None,
            "well-known graphs, such as Petersen's",
            parts,
            len(parts),
            request.witnesses or _WITNESSES_IF_GIVEN,
        )
        yield from _while_affordable([stage], _RANDOM_WORK, done)
    sizes = [size for size in (*_RANDOM_SIZES, 50, 70, 100, 150, 200) if size < largest] + [largest]
    random = (_random(n, _RANDOM_COUNT * 6 // max(n, 6), request) for n in sizes)
    yield from _while_affordable(random, _RANDOM_WORK, done, stages_left=len(sizes))
    sparse_sizes = [size for size in _SPARSE_SIZES if size <= largest]
    if sparse_sizes and (done[-1].size or 0) < sparse_sizes[-1]:
        # The targets are costly to decide. Many that are quick find more than a few that are not.
        for size in sparse_sizes:
            stage = _random(size, _RANDOM_COUNT, request, densest=0.2)
            stage.work_each, stage.work = _WORK_EACH / 20, _RANDOM_WORK / 2
            done.append(stage)
            yield stage
    for wanted in ("yes", "no"):
        for size in [size for size in (3, 4, 2, 5, 6, 8) if size <= largest]:
            missing = _ENOUGH_OF_EACH_ANSWER - sum(getattr(x.tally, wanted) for x in done)
            if missing > 0:
                stage = _random(size, missing, request, wanted)
                stage.work_each, stage.work = 5 * _WORK_EACH, 2 * _RANDOM_WORK
                done.append(stage)
                yield stage


def _small_cases(problem: type[Problem], request: Request, largest: int) -> Iterator[Stage]:
    for size in range(0 if _ungenerated(problem) else min(_LISTED_UP_TO, largest) + 1):
        limits = [_LISTED_LIMIT]
        if size == _LISTED_TWICE_AT and _is_about_a_graph(problem):
            limits.insert(0, _LISTED_LIMIT // 10)
        for limit in limits:
            for stage in _listed(problem, size, limit, request, scattered=True):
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


def _listed(
    problem: type[Problem], size: int, limit: int, request: Request, scattered: bool = False
) -> Iterator[Stage]:
    for number, space in enumerate(instance_spaces(problem, size, limit)):
        step = min(max(space.length // 32, 2), 256)
        starts = list(range(0, space.length, step))
        if scattered and size > 4:
            # If the work runs out part of the way, what was checked is a fair sample.
            Random(request.seed).shuffle(starts)
        parts = [Listed(size, limit, number, start, start + step) for start in starts]
        expected = space.length * (size + 1 if len(layout(problem).kinds) > 1 else 1)
        fewest = 1 if scattered else 4
        affordable = min(max(_WITNESSES_PER_STAGE // (expected + 1), fewest), MANY_WITNESSES)
        yield Stage("listed", size, space.scope, parts, len(parts), request.witnesses or affordable)


def _random(
    size: int, count: int, request: Request, wanted: str | None = None, densest: float = 1
) -> Stage:
    step = 2 * min(max(count // 32, 4), 50)
    parts = (
        Steered(size, min(step, count - start), wanted, densest) for start in range(0, count, step)
    )
    scope = f"random {wanted}-instances" if wanted else "random, near the yes/no boundary"
    scope = scope if densest == 1 else "random and sparse"
    witnesses = request.witnesses or _WITNESSES_IF_RANDOM
    return Stage("random", size, scope, parts, -(-count // step), witnesses)


def _is_about_a_graph(problem: type[Problem]) -> bool:
    first = next(iter(layout(problem).kinds.values()))
    return isinstance(first, SimpleGraph) and not first.directed and not _ungenerated(problem)


def _ungenerated(problem: type[Problem]) -> list[str]:
    """The fields of arbitrary data."""
    kinds = layout(problem).kinds.items()
    return [name for name, kind in kinds if type(getattr(kind, "rows", kind)) is Kind]


def _given(problem: type[Problem], request: Request) -> Stage:
    source = str(request.stream)
    origin = "standard input" if source == "-" else source
    if request.is_replay:
        parts = [Stored(read_json(source))]
        return Stage("given", None, origin, parts, 1, request.witnesses or MANY_WITNESSES)
    if not _is_about_a_graph(problem):
        raise InputError(f"graph6 holds graphs, but {problem.problem_name} is not about a graph")
    lines = graph6_lines(source)
    groups = iter(lambda: tuple(islice(lines, _STREAM_BATCH)), ())
    streamed = (Streamed(origin, group) for group in groups)
    return Stage(
        "given",
        None,
        f"graphs from {origin}",
        streamed,
        None,
        request.witnesses or _WITNESSES_IF_GIVEN,
    )
