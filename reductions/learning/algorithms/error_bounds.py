"""Close the gap between a hypothesis's errors and the lower bound, with a SAT or CP solver."""

from reductions.instances.logic import not_
from reductions.instances.logic.circuit import Circuit
from reductions.instances.logic.values import add_up
from reductions.instances.shapes import Shape
from reductions.learning.algorithms.examples import Fit
from reductions.solvers.decide import BOTH, Solver
from reductions.solvers.engines import open_engine
from reductions.solvers.engines.base import LibraryError, Pause
from reductions.solvers.query import Query
from reductions.solvers.run import LIBRARY_NAMES, ORTOOLS, PYSAT


class ErrorBounds:
    """One formula for an unknown hypothesis, asked about one bound after another."""

    def __init__(self, fit: Fit, shape: Shape, solver: Solver) -> None:
        self._run = run = solver.runs[PYSAT if solver.engine == BOTH else solver.engine]
        self._second = solver.runs[ORTOOLS] if solver.engine == BOTH else None
        self._fit, self._step = fit, 1
        circuit = Circuit(run.budget.spend)
        self._unknown = shape.unknown(circuit)
        wrong = []
        for (point, label), copies in fit.examples.copies.items():
            run.budget.spend(5)
            value = self._unknown.value(point)
            wrong.append((not_(value) if label else value) * copies)
        self._errors = add_up(wrong)
        self._query = Query(circuit, [], run)

    def tighten(self, work: float) -> None:
        """Raise the lower bound, and then look for a better hypothesis, until each is too hard."""
        fit = self._fit
        while fit.is_open and self._ask(min(fit.lower + self._step, fit.errors) - 1, work / 3):
            self._step = 1 + fit.lower // 4
        self._step = 1
        while fit.is_open and self._ask(fit.errors - 1, work):
            pass

    def _ask(self, bound: int, work: float) -> bool:
        """Whether the solver settled if some hypothesis makes at most so many errors."""
        lowering, enough = self._query.lowering, self._errors <= bound
        if enough is False:
            self._fit.at_least(bound + 1, "every hypothesis is wrong on so many examples")
            return True
        self._run.credit.refuting.clear()
        assumed = [] if enough is True else [lowering.literal(enough)]
        outcome = self._query.engine.attempt(assumed, work)
        if outcome is None:
            by = (
                " and ".join(LIBRARY_NAMES[x] for x in sorted(self._run.credit.refuting)) + " alone"
            )
            if self._second:
                if open_engine(lowering.formula, self._second).solve(assumed) is not None:
                    raise LibraryError(f"PySAT refuted {bound} errors, but OR-Tools did not")
                by = "both PySAT and OR-Tools"
            self._fit.at_least(bound + 1, f"at {bound} errors, refuted by {by}")
        elif outcome is not Pause.OUT_OF_WORK:
            self._fit.offer(lowering.valuation(outcome)(self._unknown))
        return outcome is not Pause.OUT_OF_WORK
