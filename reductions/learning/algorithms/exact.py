"""Sample-error minimisation. When the budget runs out, the `Fit` holds what is known so far."""

from contextlib import suppress
from itertools import count, islice
from random import Random
from typing import Any

from reductions.instances.errors import InputError
from reductions.instances.hypotheses import ClauseClassifiers, Dnf, Dnfs, Monomials, Threshold
from reductions.instances.problem import Problem
from reductions.instances.problems import (
    ClauseAssignment,
    KClauseCnf,
    KTermDnf,
    MonomialFit,
    ThresholdFit,
)
from reductions.instances.sample import Sample
from reductions.learning.algorithms.elimination import learn_monomial
from reductions.learning.algorithms.error_bounds import ErrorBounds
from reductions.learning.algorithms.examples import Examples, Fit
from reductions.learning.algorithms.linear import disjoint_conflicts
from reductions.learning.algorithms.local_search import (
    improving_dnfs,
    smoothed_thresholds,
    walked_assignment,
)
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.decide import Solver
from reductions.solvers.methods.monomial_search import better_monomials
from reductions.solvers.methods.row_sets import RowSets, row_set
from reductions.solvers.optimum import optimize
from reductions.solvers.run import AUTO

BOTH_LABELS = "points that carry both labels"
_FIRST_WORK = 100_000
_QUICK_PROGRAM = 2_000


def fit_threshold(examples: Examples, solver: Solver) -> Fit:
    constant = 2 * examples.labels.sum() < len(examples)
    fit = Fit(examples, Threshold([0] * examples.variables, int(constant)))
    with suppress(OutOfBudget):
        if solver.budget.timeout is not None or len(examples) > _QUICK_PROGRAM:
            _bracket_threshold(fit, solver.budget)
        if fit.is_open:
            best = optimize(ThresholdFit(examples.sample, 0), solver)
            if best.at.witness is not None:
                fit.offer(best.at.witness)
            lower = (best.solution.bounds or (0,))[0] or 0
            evidence = best.past.evidence if best.past and best.past.answer == "no" else "refuted"
            fit.at_least(lower, f"at {lower - 1} errors, {evidence}")
    return fit


def fit_monomial(examples: Examples, solver: Solver) -> Fit:
    fit = Fit(examples, learn_monomial(examples.rows, examples.labels))
    fit.at_least(min(fit.errors, 1), "elimination finds a consistent hypothesis if there is one")
    with suppress(OutOfBudget):
        if fit.is_open and solver.engine != AUTO:
            bounds = ErrorBounds(fit, Monomials(examples.sample), solver)
            bounds.tighten(solver.budget.work_left)
        elif fit.is_open:
            _search_monomials(fit, solver)
    return fit


def fit_dnf(examples: Examples, k: int, solver: Solver, seed: int = 0) -> Fit:
    """At most k terms. Local search and the solvers take turns, each twice as long as the last."""
    fit, budget, bounds = Fit(examples, Dnf([])), solver.budget, None
    guesses = improving_dnfs(examples, k, budget, Random(seed))
    with suppress(OutOfBudget):
        fit.offer(next(guesses))
        if fit.is_open:
            fit.at_least(examples.unavoidable_errors, BOTH_LABELS)
        for turn in count():
            for guess in islice(guesses, 4 << turn):
                fit.offer(guess)
                if not fit.is_open:
                    return fit
            _try_consistency(fit, KTermDnf(examples.sample, k), solver, _FIRST_WORK << turn)
            if fit.is_open and (fit.lower or turn > 3):
                bounds = bounds or ErrorBounds(fit, Dnfs(examples.sample, k), solver)
                bounds.tighten(_FIRST_WORK << turn)
    return fit


def fit_assignment(examples: Examples, solver: Solver, seed: int = 0) -> Fit:
    rng, bounds = Random(seed), None
    fit = Fit(examples, walked_assignment(examples, solver.budget, rng))
    fit.at_least(examples.unavoidable_errors, BOTH_LABELS)
    instance = ClauseAssignment(examples.variables, tuple(examples.copies))
    with suppress(OutOfBudget):
        _try_consistency(fit, instance, solver, solver.budget.work_left)
        work = _FIRST_WORK
        while fit.is_open:
            shape = ClauseClassifiers(examples.variables)
            bounds = bounds or ErrorBounds(fit, shape, solver)
            bounds.tighten(work := 2 * work)
            if fit.is_open:
                fit.offer(walked_assignment(examples, solver.budget, rng))
    return fit


def exact_learner(training: Problem, solver: Solver | None = None) -> Any:
    """A proper learner for `LearnerDecider`: it minimises the errors on the drawn examples.

    For a problem of consistency, it gives up when no hypothesis is consistent.
    """
    solver = solver or Solver()
    if isinstance(training, MonomialFit):
        fit = fit_monomial(Examples.of(training.sample), solver)
        if fit.is_open:
            raise OutOfBudget
        return fit.hypothesis
    if isinstance(training, KTermDnf | KClauseCnf):
        sample = training.sample
        training = training.replace(sample=Sample(sample.dimension, sorted(set(sample.examples))))
    elif isinstance(training, ClauseAssignment):
        training = training.replace(examples=sorted(set(training.examples)))
    elif not isinstance(training, ThresholdFit):
        raise InputError(f"there is no built-in learner for {training.problem_name}; pass your own")
    if isinstance(training, ThresholdFit):
        solution = optimize(training, solver, confirm=False).solution
    else:
        solution = solver.decide(training, confirm=False)
    if solution.answer == "unknown":
        raise OutOfBudget
    return solution.witness


def _bracket_threshold(fit: Fit, budget: Budget) -> None:
    """Quick bounds from both sides, to fall back on if the exact search does not finish."""
    with suppress(OutOfBudget), budget.limited(budget.seconds_left / 2):
        for function in smoothed_thresholds(fit.examples, budget):
            fit.offer(function)
    # A sample with few examples for its dimension is likely to be separable.
    if fit.is_open and budget.timeout and len(fit.examples) > 2 * fit.examples.variables:
        with suppress(OutOfBudget), budget.limited(budget.seconds_left / 3):
            for lower in disjoint_conflicts(fit.examples.sample, budget):
                fit.at_least(lower, "disjoint sets of examples that cannot be separated")
    budget.spend(0)


def _search_monomials(fit: Fit, solver: Solver) -> None:
    """A first search gives a good monomial. Searches under rising bounds then give a lower bound
    that survives a time-out, and the last of them finds the best."""
    sets, positives = RowSets(fit.examples.rows), row_set(fit.examples.labels)
    budget, negatives = solver.budget, sets.everyone ^ positives

    def search(below: int) -> None:
        found = []
        try:
            for term in better_monomials(sets, positives, negatives, below, budget):
                found.append(term)
        finally:
            if found:
                fit.offer(found[-1])
        fit.at_least(min(below, fit.errors), "exhaustive branch and bound")

    with suppress(OutOfBudget), budget.limited(work=_FIRST_WORK + fit.examples.rows.size / 20):
        search(fit.errors)
    while fit.is_open:
        search(min(fit.errors, 1 + fit.lower * 3 // 2))


def _try_consistency(fit: Fit, instance: Problem, solver: Solver, work: float) -> None:
    """The tuned solvers for consistency are far faster than a general bound of 0 errors."""
    if fit.is_open and not fit.lower:
        with solver.budget.limited(work=work):
            solution = solver.decide(instance, confirm=False)
        if solution.answer == "yes":
            fit.offer(solution.witness)
        elif solution.answer == "no":
            fit.at_least(1, f"at 0 errors, {solution.evidence}")
    solver.budget.spend(0)
