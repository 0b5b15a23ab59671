"""Measure a family over sizes and densities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from reductions.catalog.finding import ProblemLike, ReductionLike, address_of, find_problem
from reductions.catalog.reduction import Reduction
from reductions.exchange.targets import reduction_from
from reductions.hard_instances import conflicts
from reductions.hard_instances.families.catalog import Source, source_of
from reductions.hard_instances.families.family import Family, Request
from reductions.hard_instances.hardness.measurements import Measured, Point, Trial
from reductions.hard_instances.hardness.result import HardnessResult
from reductions.hard_instances.known_answers import SOLVING_SECONDS, FamilyLike, candidates, draw
from reductions.instances.errors import InputError
from reductions.instances.problem import Problem
from reductions.instances.problems import VertexCover
from reductions.round_trips.check import reduce
from reductions.runtime.pool import results
from reductions.runtime.progress import Progress, silent
from reductions.solvers.budget import Budget
from reductions.solvers.solution import Answer, SolverFault

_AROUND_THRESHOLD = [step / 20 for step in range(14, 27)]
_MOST_TRIALS = 1_000_000
_MOST_CONFLICTS = 2**31 - 1


def hardness(
    problem: ProblemLike,
    sizes: int | Iterable[int],
    densities: float | Iterable[float] | None = None,
    *,
    k: int | None = None,
    family: FamilyLike | None = "random",
    answer: str | None = None,
    through: ReductionLike | None = None,
    samples: int = 20,
    solvers: Sequence[str] = conflicts.USUAL_SOLVERS,
    max_conflicts: int = 100_000,
    timeout: float | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    progress: Progress = silent,
) -> HardnessResult:
    """The share of yes-instances, and each solver's conflicts, at every size and density.

    One size of the random family, without densities, is swept across its phase transition. A run
    is stopped, and counted as censored, at ``max_conflicts`` or after ``timeout`` seconds. With
    ``family=None``, the family is the one that `generate` would choose.

    >>> hardness("3sat", 20, [2, 8], samples=5).points[1].source.no
    5
    """
    source = source_of(find_problem(problem))
    sizes = sorted({sizes} if isinstance(sizes, int) else set(sizes))
    solvers = list(dict.fromkeys([solvers] if isinstance(solvers, str) else solvers))
    grid: Sequence[float | None] = [None]
    if densities is not None:
        grid = sorted({densities} if isinstance(densities, int | float) else set(densities))
    if not (sizes and grid and solvers and 1 <= samples * len(sizes) * len(grid) <= _MOST_TRIALS):
        raise InputError(f"a sweep needs a solver, and from 1 to {_MOST_TRIALS:,} instances")
    if not 1 <= max_conflicts <= _MOST_CONFLICTS:
        raise InputError(f"the cap on conflicts must be from 1 to {_MOST_CONFLICTS:,}")
    for solver in solvers:
        conflicts.check_solver(solver)
    if densities is None and family == "random" and len(sizes) == 1:
        candidates(source, Request(sizes[0], k, answer), family)
        grid = [round(share * source.threshold(sizes[0], k), 2) for share in _AROUND_THRESHOLD]
    requests = [Request(size, k, answer, density) for size, density in product(sizes, grid)]
    if source.problem is VertexCover and family == "random" and k is None:
        # At each graph's own optimum, the answer would not depend on the density.
        requests = [replace(request, k=4 * request.size // 5) for request in requests]
    reduction = None if through is None else reduction_from(source.problem, through)
    choices = {request: candidates(source, request, family) for request in requests}
    sweep = _Sweep(source, choices, reduction, solvers, max_conflicts, timeout, seed)
    trials = results(sweep.trial, list(product(choices, range(samples))), jobs)
    points = [Point(request.size, request.density, []) for request in choices]
    for number, trial in enumerate(trials):
        points[number // samples].trials.append(trial)
        progress("measuring", number + 1, len(points) * samples)
    return HardnessResult(
        source.problem.problem_name,
        source.unit,
        source.density_unit,
        address_of(reduction) if reduction else None,
        reduction.target.problem_name if reduction else None,
        solvers,
        max_conflicts,
        timeout,
        seed,
        points,
    )


@dataclass
class _Sweep:
    source: Source
    choices: dict[Request, list[Family]]
    reduction: Reduction | None
    solvers: list[str]
    cap: int
    timeout: float | None
    seed: int

    def trial(self, task: tuple[Request, int]) -> Trial:
        request, number = task
        rng = Random(f"{self.seed} {request.size} {float(request.density_or(-1))} {number}")
        budget = Budget(max(self.timeout or 0, SOLVING_SECONDS))
        drawn = draw(self.source, request, self.choices[request], rng, budget, settle=False)
        shuffle = rng.getrandbits(64)
        source, target = self._measured(drawn.instance, drawn.answer, shuffle), None
        if self.reduction:
            target = self._measured(reduce(self.reduction, drawn.instance), "unknown", shuffle)
        return Trial(drawn.family.name, drawn.draft.k, drawn.density, source, target)

    def _measured(self, instance: Problem, known: Answer, shuffle: int) -> Measured:
        runs = {
            solver: conflicts.measure(instance, solver, Random(shuffle), self.cap, self._budget())
            for solver in self.solvers
        }
        answers = {known, *(run.answer for run in runs.values())} - {"unknown"}
        if len(answers) > 1:
            said = ", ".join(f"{solver} {run.answer}" for solver, run in runs.items())
            raise SolverFault(f"the answers differ: generator {known}, {said}", instance)
        return Measured(answers.pop() if answers else "unknown", runs)

    def _budget(self) -> Budget | None:
        return None if self.timeout is None else Budget(self.timeout)
