"""Ask Z3. It is limited in steps, so its answers do not depend on the machine."""

import z3

from reductions.first_order.smtlib import SEARCHED
from reductions.solvers.budget import Budget

_STEPS = (400_000, 2_500_000)
_STEPS_PER_WORK = 3
_LARGEST_LIMIT = 2**32 - 1


class Z3:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._context, self._taken = z3.Context(), 0
        self._satisfiable: set[str] = set()

    def refutes(self, script: str, effort: int) -> bool:
        if script in self._satisfiable:
            return False
        answer = self.solver(script, _STEPS[effort])[0]
        if answer == z3.sat:
            self._satisfiable.add(script)
        return bool(answer == z3.unsat)

    def solver(self, script: str, steps: float) -> tuple[z3.CheckSatResult, z3.Solver]:
        budget, solver = self._budget, z3.SimpleSolver(ctx=self._context)
        solver.set(rlimit=int(min(steps, budget.work_left * _STEPS_PER_WORK + 1, _LARGEST_LIMIT)))
        solver.set(timeout=int(min(1000 * budget.seconds_left + 1, _LARGEST_LIMIT)))
        before = z3.get_param("smt.mbqi.id")
        z3.set_param("smt.mbqi.id", SEARCHED)  # A solver's own parameters cannot hold text.
        try:
            solver.from_string(script)
            answer = solver.check()
        finally:
            z3.set_param("smt.mbqi.id", before)
        taken, self._taken = self._taken, solver.statistics().get_key_value("rlimit count")
        budget.spend((self._taken - taken) / _STEPS_PER_WORK)
        return answer, solver
