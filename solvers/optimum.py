"""Find the best bound at which an instance's answer is yes."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from reductions.instances.errors import InputError
from reductions.instances.models import Limited, Model
from reductions.instances.problem import Problem, context_of, layout, length_of
from reductions.solvers.decide import Solver
from reductions.solvers.solution import Solution, SolverFault

_CAREFUL_STEPS = 4
_FIRST_SHARE = 500_000
_WIDEST_BOUND = 10_000
"""Bits of a bound past which a witness is taken to satisfy every bound."""


@dataclass
class Optimum:
    solution: Solution
    """At the optimum, with ``optimum`` and ``bounds`` filled in; unknown if it was not reached."""
    at: Solution
    """The plain answer at the best bound that was reached."""
    past: Solution | None
    """The no just past the optimum, unless the bound can go no further."""

    @property
    def refutation(self) -> Solution | None:
        """The no that the result rests on: that nothing is better, or that nothing is feasible."""
        return self.past or (self.at if self.solution.answer == "no" else None)


def optimize(
    instance: Problem, solver: Solver, confirm: bool = True, least: int | None = None
) -> Optimum:
    """Whatever bound the instance carries is ignored. None below ``least`` is tried.

    Of a library's model it gives the objective's own value, and ``at`` and ``past`` are `Limited`.
    """
    if isinstance(instance, Model):
        return _ModelSearch(instance, solver).run(confirm)
    return _Search(instance, solver, least).run(confirm)


class _Unbounded(Exception):
    """One witness does for every bound."""


class _Search:
    """Works with costs: the bound itself, or its negation when larger is better."""

    def __init__(self, instance: Problem, solver: Solver, least: int | None) -> None:
        fields = layout(type(instance))
        if fields.bound is None or fields.bound_name is None:
            raise InputError(f"{instance.problem_name} has no bound to optimise")
        self._instance, self._solver = instance, solver
        self._name, self._bound = fields.bound_name, fields.bound
        self._sign = 1 if self._bound.at_most else -1
        self._least = self._bound.least if least is None else least
        self._lowest = self._least if self._bound.at_most else None
        """No cost below this is possible."""
        self._past: Solution | None = None
        self._streak, self._from_below, self._share = 0, True, _FIRST_SHARE

    def run(self, confirm: bool) -> Optimum:
        started = perf_counter()
        for cost in self._loose_costs():
            best = self._decide(cost)
            if best.answer != "no":
                break
        if best.answer == "no" and (beyond := self._cost_beyond()):
            found = self._solver.decide(self._at(beyond), confirm=False)
            if found.answer != "no":
                best, cost = found, beyond
        if best.answer != "yes":
            if confirm:
                self._solver.confirm(best)
            return self._finish(best, None, None, started)
        try:
            return self._improve(best, cost, confirm, started)
        except _Unbounded:
            extreme = "small" if self._bound.at_most else "large"
            best.evidence += f"; the answer is yes however {extreme} {self._name} is"
            return Optimum(replace(best, bounds=(None, None)), best, None)

    def _improve(self, best: Solution, cost: int, confirm: bool, started: float) -> Optimum:
        budget = self._solver.budget
        cost = self._tightest(best.witness, cost)
        while self._lowest is None or self._lowest < cost:
            if not budget.seconds_left:
                best.instance = self._at(cost)
                return self._finish(best, None, cost, started)
            attempt, work = self._next_attempt(cost)
            with budget.limited(work=work):
                solution = self._decide(attempt)
            if solution.answer == "yes":
                best, cost = solution, self._tightest(solution.witness, attempt)
                self._streak += 1
            elif solution.answer == "no":
                self._past, self._streak = solution, 0
            elif work is None or not budget.seconds_left or not budget.work_left:
                best.instance = self._at(cost)
                return self._finish(best, None, cost, started)
            else:
                self._from_below, self._share = not self._from_below, self._share * 2
        if self._lowest > cost:
            raise SolverFault("a witness beats a bound that was refuted", self._at(cost))
        best.instance = self._at(cost)
        return self._finish(best, self._refutation(cost - 1, confirm), cost, started)

    def _next_attempt(self, reached: int) -> tuple[int, float | None]:
        """A cost to try, and the work to give it."""
        # A step too far costs a second refutation, so stride out only after several easy gains.
        step = 1 << max(self._streak - _CAREFUL_STEPS, 0)
        if self._lowest is None:
            return _stride(reached, step), None
        if not self._bound.counts_parts or self._lowest + 1 == reached:
            return max(reached - step, self._lowest), None
        # With a colour to spare, a colouring can be far harder to find than with none to spare.
        # So try both ends of the gap in turn.
        return self._lowest if self._from_below else reached - 1, self._share

    def _loose_costs(self) -> list[int]:
        if not self._bound.at_most:
            return [-(self._least or 0)]
        costs = sorted({self._usual, max(self._usual, length_of(self._instance))})
        return [min(cost, self._bound.most or cost) for cost in costs]

    @property
    def _usual(self) -> int:
        return self._bound.tested(context_of(self._instance)).stop - 1

    def _cost_beyond(self) -> int | None:
        """The usual range is a guess, and a verifier's own costs can lie outside it."""
        if self._bound.counts_parts or not (self._bound.at_most or self._least is None):
            return None
        numbers = sum(map(abs, context_of(self._instance).numbers))
        far = (max(self._usual, numbers, length_of(self._instance)) + 1) ** 2 << _WIDEST_BOUND // 2
        return (self._bound.at_most and self._bound.most) or far

    def _refutation(self, cost: int, confirm: bool) -> Solution | None:
        if self._least is not None and self._sign * cost < self._least:
            return None
        past = self._past
        if past is None or getattr(past.instance, self._name) != self._sign * cost:
            past = self._solver.decide(self._at(cost), confirm=False)
        if past.answer == "yes":
            raise SolverFault("a bound that was refuted has a witness", past.instance)
        if confirm:
            self._solver.confirm(past)
        return past

    def _at(self, cost: int) -> Problem:
        return self._instance.replace(**{self._name: self._sign * cost})

    def _decide(self, cost: int) -> Solution:
        solution = self._solver.decide(self._at(cost), confirm=False)
        refuted = [cost] if solution.answer == "no" else []
        if self._solver.refuted_bound is not None:
            refuted.append(self._sign * self._solver.refuted_bound)
        for known in refuted:
            self._lowest = known + 1 if self._lowest is None else max(self._lowest, known + 1)
        return solution

    def _tightest(self, witness: Any, good: int) -> int:
        """The lowest cost at which the verifier still accepts the witness."""
        bad = None if self._lowest is None else self._lowest - 1
        step = 1
        while (bad is None or bad + 1 < good) and self._solver.budget.seconds_left:
            middle = _stride(good, step) if bad is None else (bad + good) // 2
            step *= 2
            if step > 1 << _WIDEST_BOUND:
                raise _Unbounded
            if self._at(middle).is_witness(witness):
                good = middle
            else:
                bad = middle
        return good

    def _finish(
        self, at: Solution, past: Solution | None, cost: int | None, started: float
    ) -> Optimum:
        low, high = (x if x is None else self._sign * x for x in (self._lowest, cost))
        bounds = (low, high) if self._bound.at_most else (high, low)
        at.seconds = perf_counter() - started - (past.seconds if past else 0)
        summary = replace(at, bounds=bounds, seconds=perf_counter() - started)
        if cost is not None and low == high:
            summary.optimum = high
        elif cost is not None:
            summary.answer = "unknown"
            summary.evidence = "optimum not reached within the limit; the best witness is checked"
        if past:
            summary.evidence += f"; {self._place(past)}, "
            summary.evidence += past.evidence if past.answer == "no" else "refuted on the way"
        return Optimum(summary, at, past)

    def _place(self, past: Solution) -> str:
        return f"at {self._name} = {getattr(past.instance, self._name)}"


class _ModelSearch(_Search):
    """A witness has a cost that can be read off, and no cost is above a known one."""

    def __init__(self, model: Model, solver: Solver) -> None:
        super().__init__(Limited(model, model.highest_cost), solver, None)
        self._model = model

    def run(self, confirm: bool) -> Optimum:
        best, costs = super().run(confirm), self._model.costs
        found = best.solution
        low, high = (x if x is None else costs.value(x) for x in found.bounds or (None, None))
        if found.answer == "no":
            low = high = None
        found.instance, found.bounds = self._model, (low, high) if costs.unit > 0 else (high, low)
        found.optimum = None if found.optimum is None else high
        return best

    def _loose_costs(self) -> list[int]:
        return [self._model.highest_cost]

    def _cost_beyond(self) -> None:
        return None

    def _tightest(self, witness: Any, good: int) -> int:
        return self._model.cost(witness)

    def _place(self, past: Solution) -> str:
        return "anything better"


def _stride(cost: int, step: int) -> int:
    """Stop at 0 on the way down: most verifiers were not written with negative bounds in mind."""
    return max(cost - step, 0) if cost > 0 else cost - step
