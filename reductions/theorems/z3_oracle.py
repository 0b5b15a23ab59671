"""Ask Z3. It is limited in steps, so its answers do not depend on the machine."""

import z3

from reductions.first_order.smtlib import SEARCHED
from reductions.solvers.budget import Budget

_STEPS = (300_000, 600_000, 2_000_000)
_STEPS_PER_WORK = 3
_LARGEST_LIMIT = 2**32 - 1


class Z3:
    """A search for instances of quantifiers is quick or hopeless by luck, so each effort has a seed."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._satisfiable: set[str] = set()

    def refutes(self, script: str, effort: int) -> bool:
        if script in self._satisfiable:
            return False
        budget, solver = self._budget, z3.SimpleSolver(ctx=z3.Context())
        solver.set(
            random_seed=effort,
            rlimit=int(min(_STEPS[effort], budget.work_left * _STEPS_PER_WORK + 1)),
            timeout=int(min(1000 * budget.seconds_left + 1, _LARGEST_LIMIT)),
        )
        before = z3.get_param("smt.mbqi.id")
        z3.set_param("smt.mbqi.id", SEARCHED)  # A solver's own parameters cannot hold text.
        try:
            solver.from_string(script)
            answer = solver.check()
        finally:
            z3.set_param("smt.mbqi.id", before)
        budget.spend(solver.statistics().get_key_value("rlimit count") / _STEPS_PER_WORK)
        if answer == z3.sat:
            self._satisfiable.add(script)
        return bool(answer == z3.unsat)
