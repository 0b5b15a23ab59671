"""Search for a counterexample to a reduction."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter
from typing import Any
from zlib import crc32

from reductions.catalog.finding import ReductionLike, address_of, find_reduction
from reductions.catalog.reduction import Reduction
from reductions.instances.errors import InputError
from reductions.report.result import Judged
from reductions.round_trips.counterexample import Counterexample
from reductions.round_trips.growth import Growth, assess
from reductions.runtime.cluster import Cluster
from reductions.runtime.pool import Workers, cores
from reductions.search.batches import Batch, BatchJob, as_result
from reductions.search.cases import Cases, Streamed
from reductions.search.checkpoint import Checkpoint
from reductions.search.plan import Request, Stage, stages
from reductions.search.shrinking import Minimiser
from reductions.search.tally import Tally
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.decide import Solver
from reductions.solvers.engines import load_libraries

CALL_LIMIT = 4.0


@dataclass
class VerifyResult(Judged):
    reduction: Reduction
    request: Request
    stages: list[Stage] = field(default_factory=list)
    counterexample: Counterexample | None = None
    timed_out: bool = False
    kept_checkpoint: Path | None = None
    seconds: float = 0

    @property
    def tally(self) -> Tally:
        return sum((stage.tally for stage in self.stages), Tally())

    @property
    def verdict(self) -> str:
        """One of "holds", "violated" and "undecided"."""
        return "violated" if self.counterexample else "undecided" if self.doubt else "holds"

    @property
    def doubt(self) -> str | None:
        """Why a search that found nothing is still not a pass."""
        tally = self.tally
        if self.timed_out:
            return "the time ran out before the search ended"
        if not tally.instances:
            return (
                "no instance met the precondition" if tally.rejected else "no instance was checked"
            )
        if not tally.yes and not tally.no:
            return "no instance was decided"
        if not tally.yes or not tally.no:
            return f"no {'no' if tally.yes else 'yes'}-instance was checked"
        if tally.undecided and self.request.exhaustive is not None:
            return "some of the instances were not decided"
        return None

    @property
    def cut_short(self) -> bool:
        """Whether the construction's time, which varies by machine, cost it some instances."""
        return self.request.is_default and (
            self.tally.slow > 0 or any(stage.exploded for stage in self.stages)
        )

    @property
    def growth(self) -> Growth:
        """From the random instances, unless the listed ones show more."""
        found = []
        for phase in ("random", "listed"):
            points: dict[int, Tally] = {}
            for stage in self.stages:
                if stage.phase == phase and stage.size is not None:
                    points.setdefault(stage.size, stage.tally)
            found.append(assess(sorted(points.items(), key=lambda point: point[0])))
        return max(
            found, key=lambda x: (x.exponential, bool(x.warning) or x.size_exponent is not None)
        )

    def to_json(self) -> dict[str, Any]:
        counts = self.tally.to_json()
        for internal in ("source_length", "target_length", "construct_seconds", "work", "slow"):
            del counts[internal]
        deciders = ("both", "pysat", "ortools", "tuned")
        counts["decided_by"] = {name: counts.pop(f"by_{name}") for name in deciders}
        return {
            "reduction": self.reduction.name,
            "address": address_of(self.reduction),
            "verdict": self.verdict,
            "precondition": self.reduction.precondition,
            "maps": [name for name in ("forward", "backward") if self.reduction.defines(name)],
            "reason": self.doubt if self.verdict == "undecided" else None,
            "cut_short": self.cut_short,
            **counts,
            "seconds": round(self.seconds, 3),
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "growth": self.growth.to_json(),
            "stages": [stage.to_json() for stage in self.stages],
        }

    def __rich__(self) -> Any:
        from reductions.report.searches import search_view

        return search_view(self)


def verify(
    reduction: ReductionLike,
    *,
    exhaustive: int | None = None,
    random: int | None = None,
    size: int | None = None,
    stream: str | Path | None = None,
    witnesses: int | None = None,
    seed: int = 0,
    engine: str = "auto",
    tuned: bool = True,
    timeout: float | None = None,
    jobs: int | None = None,
    call_limit: float = CALL_LIMIT,
    scheduler: str | None = None,
    resume: bool = False,
    checkpoint: bool = False,
    keep_checkpoint: bool = False,
    progress: Callable[[VerifyResult], None] | None = None,
) -> VerifyResult:
    """Look for the smallest instance that breaks a reduction. The options are the command's.

    ``checkpoint`` saves progress as the search goes, and ``resume`` also picks it up. It is
    deleted at the end, unless the search is one of several that may yet be interrupted.
    """
    started, found = perf_counter(), find_reduction(reduction)
    budget = Solver(engine, Budget(timeout)).budget
    for name, value, least in (
        ("exhaustive", exhaustive, 0),
        ("random", random, 1),
        ("size", size, 0),
        ("witnesses", witnesses, 1),
    ):
        if value is not None and value < least:
            raise InputError(f"{name} must be at least {least}, but is {value}")
    result = VerifyResult(found, Request(exhaustive, random, size, stream, witnesses, seed))
    saver = (
        Checkpoint(found, result.request, f"{engine} {tuned}", resume)
        if checkpoint or resume
        else None
    )
    job = BatchJob(found, engine, call_limit, timeout, tuned)
    load_libraries()
    with ExitStack() as stack:
        workers = stack.enter_context(closing(Workers(job, cores(jobs), budget.deadline)))
        runner: Workers | Cluster = workers
        if scheduler:
            runner = stack.enter_context(closing(Cluster(job, found, scheduler, budget.deadline)))
        try:
            _Search(result, runner, saver, progress).run()
        except OutOfBudget:
            result.timed_out = True
        if result.counterexample:
            result.counterexample = Minimiser(found, workers).minimise(
                result.counterexample, not result.request.is_replay
            )
    if saver and keep_checkpoint and not result.counterexample and not result.timed_out:
        saver.save(result.stages, now=True)
        result.kept_checkpoint = saver.path
    elif saver and not result.timed_out:
        saver.discard()
    result.seconds = perf_counter() - started
    return result


def assert_holds(reduction: ReductionLike, **options: Any) -> VerifyResult:
    """For test suites: `verify`, failing with the command's own account unless the claim holds."""
    __tracebackhide__ = True
    result = verify(reduction, **options)
    if result.verdict != "holds":
        if result.counterexample:
            result.counterexample.save(result.reduction, mkdtemp(prefix="reductions-"))
        raise AssertionError(str(result))
    return result


@dataclass
class _Search:
    result: VerifyResult
    runner: Workers | Cluster
    saver: Checkpoint | None
    progress: Callable[[VerifyResult], None] | None

    def run(self) -> None:
        result = self.result
        try:
            for number, stage in enumerate(stages(result.reduction, result.request)):
                result.stages.append(stage)
                if not (self.saver and self.saver.restore(number, stage)):
                    self._run_stage(number, stage)
                if result.counterexample:
                    return
        except (KeyboardInterrupt, OutOfBudget):
            if self.saver:
                self.saver.save(result.stages, now=True)
            raise

    def _run_stage(self, number: int, stage: Stage) -> None:
        reduction = self.result.reduction
        checksums: list[int] = []
        if stage.tally.work > stage.work:
            return
        with closing(self.runner.map(self._batches(number, stage, checksums))) as outcomes:
            for outcome in outcomes:
                done = as_result(reduction, outcome)
                if done.timed_out:
                    raise OutOfBudget
                if self.saver:
                    self.saver.add_imports(done.imported)
                total = stage.tally + done.tally
                # One statement, so that an interrupt cannot save a batch as half counted.
                vars(stage).update(
                    tally=total, parts_done=stage.parts_done + 1, checksum=checksums.pop(0)
                )
                if done.counterexample:
                    self.result.counterexample = Counterexample.unpack(
                        reduction, done.counterexample
                    )
                    return
                if self.progress:
                    self.progress(self.result)
                if self.saver:
                    self.saver.save(self.result.stages)
                if not done.complete or (
                    total.work > stage.work and stage.parts_done != stage.length
                ):
                    return
        stage.complete = True

    def _batches(self, number: int, stage: Stage, checksums: list[int]) -> Iterator[Batch]:
        parts, checksum = iter(stage.parts), 0
        for part in islice(parts, stage.parts_done):
            checksum = _fold(part, checksum)
        if checksum != stage.checksum:
            raise InputError("cannot resume: the input is not the one that the search began with")
        for index, part in enumerate(parts, stage.parts_done):
            checksums.append(checksum := _fold(part, checksum))
            yield Batch(
                part,
                seed=f"{self.result.request.seed} {number} {index}",
                witnesses=stage.witnesses,
                work_each=stage.work_each,
                work=stage.work,
                plain_work=stage.plain_work / (stage.length or 1),
            )


def _fold(part: Cases, checksum: int) -> int:
    if isinstance(part, Streamed):
        return crc32(b"\n".join(line for _, line in part.lines), checksum)
    return checksum
