"""Decide a source problem with a proper learner for its reduction's target."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any

from reductions.catalog.finding import ReductionLike, find_reduction
from reductions.instances.errors import InputError
from reductions.instances.matrices import arrays_of
from reductions.instances.plain import counted
from reductions.instances.problem import Problem
from reductions.learning.algorithms.decider import (
    Learner,
    LearnerDecider,
    Round,
    allowed_errors,
    best_of,
    examples_of,
    sufficient_draws,
)
from reductions.learning.algorithms.exact import exact_learner
from reductions.report.result import Judged
from reductions.round_trips.check import around_optimum, checker_for, require_precondition
from reductions.round_trips.counterexample import Counterexample
from reductions.round_trips.round_trip import Checker, Found
from reductions.runtime.guard import ticking
from reductions.runtime.loading import file_of, load_file
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.decide import Solver
from reductions.solvers.solution import Answer, Solution

__all__ = [
    "LearnerCheck", "LearnerDecider", "LearnerDecision", "check_via_learner", "decide_via_learner",
    "exact_learner",
]  # fmt: skip

Draws = int | Callable[[int, float, float], float] | None


@dataclass
class LearnerDecision:
    """A yes has a checked witness. A no says only that no round found one."""

    source: Solution
    target: Solution
    rounds: list[Round]

    @property
    def answer(self) -> Answer:
        return self.source.answer

    @property
    def witness(self) -> Any:
        return self.source.witness

    def to_json(self) -> dict[str, Any]:
        rounds = [
            {"draws": x.draws, "seen": x.seen, "errors": x.errors, "accepted": x.accepted}
            for x in self.rounds
        ]
        return {"source": self.source.to_json(), "target": self.target.to_json(), "rounds": rounds}


@dataclass
class LearnerCheck(Judged):
    reduction: str
    verdict: str
    """"holds" if the learner and a solver agree, and "undecided" if the learner missed a yes."""
    decisions: list[LearnerDecision]
    """One, or those at the optimum and just past it."""
    direct: list[Solution]
    """The solver's own answers for the same source instances."""
    counterexample: Counterexample | None
    seconds: float

    def to_json(self) -> dict[str, Any]:
        decisions = [
            decision.to_json() | {"direct": direct.to_json()}
            for decision, direct in zip(self.decisions, self.direct, strict=False)
        ]
        unreached = {"answer": "unknown", "witness": None, "evidence": "not reached"}
        return {
            "verdict": self.verdict,
            "reduction": self.reduction,
            "source": decisions[0]["source"] if decisions else unreached,
            "target": decisions[0]["target"] if decisions else unreached,
            "decisions": decisions,
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "seconds": round(self.seconds, 4),
        }

    def __rich__(self) -> Any:
        from rich.console import Group

        from reductions.report.solutions import parameter_of
        from reductions.report.terminal import Verbatim, headline, table

        top = headline(self.verdict, f"{self.reduction}, via a learner")
        if self.counterexample or not self.decisions:
            return Group(top, Verbatim(self.counterexample or "The time ran out."))
        rows, lines = [], []
        for decision, direct in zip(self.decisions, self.direct, strict=False):
            best = best_of(decision.rounds) if decision.rounds else None
            tried = len(decision.rounds), best and best.draws, best and best.errors
            rows.append((parameter_of(direct), decision.answer, direct.answer, *tried))
            lines.append(f"{decision.answer.capitalize()}: {decision.source.evidence}.")
            if decision.witness is not None:
                lines.append(f"Source witness: {decision.source.witness_text}")
            if (decision.answer, direct.answer) == ("no", "yes"):
                lines.append("The learner missed a yes: allow it more rounds or more draws.")
        headings = "k", "learner", "solver", "rounds", "draws a round", "fewest errors"
        return Group(top, table(headings, rows), "", *map(Verbatim, lines))


def decide_via_learner(
    reduction: ReductionLike,
    instance: Problem,
    learner: Any = None,
    *,
    rounds: int = 10,
    draws: Draws = None,
    engine: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
) -> LearnerDecision:
    """Reduce, draw from the target's examples, train, check the hypothesis, and map it back.

    The learner is a function from the target instance, holding the drawn examples, to a hypothesis;
    an estimator whose ``fit(X, y)`` leaves one in ``hypothesis_``; or ``"file.py:name"`` for
    either. By default it is `exact_learner`.
    """
    with _prepared(reduction, instance, learner, rounds, draws, engine, timeout) as (
        checker,
        decider,
    ):
        try:
            require_precondition(checker, instance)
            return _decide(checker, decider, instance, seed)
        except Found as found:
            raise InputError(f"the reduction is faulty: {found.counterexample}") from None


def check_via_learner(
    reduction: ReductionLike,
    instance: Problem,
    learner: Any = None,
    *,
    optimum: bool = False,
    rounds: int = 10,
    draws: Draws = None,
    engine: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
) -> LearnerCheck:
    """As `decide_via_learner`, and compare the answer with a solver's on the source instance."""
    started, counterexample, finished = perf_counter(), None, False
    decisions: list[LearnerDecision] = []
    direct: list[Solution] = []
    with _prepared(reduction, instance, learner, rounds, draws, engine, timeout) as (
        checker,
        decider,
    ):
        try:
            cases: list[tuple[Problem, Solution | None]] = [(instance, None)]
            settled = True
            if optimum:
                best, cases = around_optimum(checker, instance)
                settled = best.answer != "unknown"
            else:
                require_precondition(checker, instance)
            for case, solution in cases:
                decisions.append(decision := _decide(checker, decider, case, seed))
                direct.append(solution or checker.solver.decide(case))
                if decision.answer == "yes":
                    checker.compare(direct[-1], decision.target)
                elif decision.answer == "no" and direct[-1].answer == "yes":
                    # A solver must say whether the learner missed or the reduction is at fault.
                    checker.compare(direct[-1], checker.solver.decide(decision.target.instance))
            finished = settled
        except Found as found:
            counterexample = found.counterexample
        except OutOfBudget:
            pass
    agreed = all(x.answer == y.answer != "unknown" for x, y in zip(decisions, direct, strict=False))
    verdict = "violated" if counterexample else "holds" if finished and agreed else "undecided"
    seconds = perf_counter() - started
    return LearnerCheck(checker.reduction.name, verdict, decisions, direct, counterexample, seconds)


@contextmanager
def _prepared(
    reduction: ReductionLike,
    instance: Problem,
    learner: Any,
    rounds: int,
    draws: Draws,
    engine: str,
    timeout: float | None,
) -> Iterator[tuple[Checker, LearnerDecider]]:
    solver = Solver(engine, Budget(timeout))
    checker = checker_for(find_reduction(reduction), instance, solver)
    if not checker.reduction.defines("backward"):
        raise InputError(f"{checker.reduction.name} has no backward map to check a yes with")
    checker.confirm = True
    train: Learner = partial(exact_learner, solver=solver)
    if learner is not None:
        train = partial(checker.watchdog.call, _as_function(learner))
    with ticking(checker.watchdog.tick, wanted=timeout is not None):
        yield checker, LearnerDecider(train, rounds, draws)


def _as_function(learner: Any) -> Learner:
    if isinstance(learner, str) and (file := file_of(learner)):
        name = learner[len(file) + 1 :] or "learner"
        if (learner := getattr(load_file(file), name, None)) is None:
            raise InputError(f"{file} defines nothing named {name}")
    if isinstance(learner, type):
        learner = learner()
    if not hasattr(learner, "fit"):
        if not callable(learner):
            raise InputError(
                f"a learner is a function, an estimator or a .py file, not {learner!r}"
            )
        return learner  # type: ignore[no-any-return]

    def train(training: Any) -> Any:
        if hasattr(training, "sample"):
            learner.fit(*arrays_of(training.sample))
        else:
            learner.fit(*zip(*training.examples, strict=True))
        if not hasattr(learner, "hypothesis_"):
            raise InputError("after fit, an estimator must hold its hypothesis in hypothesis_")
        return learner.hypothesis_

    return train


def _decide(
    checker: Checker, decider: LearnerDecider, instance: Problem, seed: int
) -> LearnerDecision:
    started, image = perf_counter(), checker.construct(instance)
    rounds: list[Round] = []
    with suppress(OutOfBudget):
        for attempt in decider.attempts(image, seed):
            rounds.append(attempt)
            checker.solver.budget.spend(0)
    tried = counted(len(rounds), "round")
    target = Solution(image, "unknown", f"the time ran out after {tried}", "learner", 0)
    witness = None
    if rounds and rounds[-1].accepted:
        target.answer, target.witness = "yes", rounds[-1].hypothesis
        size = counted(len(examples_of(image)), "example")
        target.evidence = f"the hypothesis of round {len(rounds)} was checked on all {size}"
        witness = checker.map_witness("backward", instance, image, instance, target.witness)
    elif len(rounds) == decider.rounds:
        target.answer = "no"
        target.evidence = f"no hypothesis passed in {tried}; {_risk(decider, image)}"
    target.seconds = perf_counter() - started
    source = replace(target, instance=instance, witness=witness)
    if target.answer == "yes":
        source.evidence += ", and mapped back to a checked witness"
    return LearnerDecision(source, target, rounds)


def _risk(decider: LearnerDecider, image: Problem) -> str:
    """What a no is worth."""
    needed = sufficient_draws(len(examples_of(image)), allowed_errors(image))
    miss = f"misses a yes with probability at most 2^-{decider.rounds}"
    if callable(decider.draws):
        return f"a learner with the stated sample complexity {miss}"
    if decider.draws_for(image) >= needed:
        return f"a learner that minimises the sample error {miss}"
    return f"with fewer than {needed:,} draws a round, the chance of a missed yes has no bound"
