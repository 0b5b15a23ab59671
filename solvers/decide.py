"""Decide an instance, check the answer, and say what backs it."""

from collections import Counter
from time import perf_counter
from typing import Any

from instances.errors import InputError, NotAWitness
from instances.problem import Problem
from solvers import derived
from solvers.budget import Budget, OutOfBudget
from solvers.engines.base import LibraryError
from solvers.run import AUTO, LIBRARY_NAMES, ORTOOLS, PYSAT, Credit, No, Run
from solvers.solution import Solution, SolverFault
from solvers.tuned import tuned_method

BOTH = "both"
ENGINES = (AUTO, PYSAT, ORTOOLS, BOTH)
CONFIRM_SECONDS = 0.3
WITNESS_EVIDENCE = "witness checked by the verifier"
BOTH_REFUTE_EVIDENCE = "refuted by both PySAT and OR-Tools"


class Solver:
    """Decides instances one after another, keeping what it learns about the last few.

    With ``tuned`` off, every problem is solved from its definition alone.
    """

    def __init__(
        self,
        engine: str = AUTO,
        budget: Budget | None = None,
        *,
        threads: bool = False,
        tuned: bool = True,
    ) -> None:
        if engine not in ENGINES:
            raise InputError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
        self.engine, self.budget, self._tuned = engine, budget or Budget(), tuned
        self.runs = {name: Run(name, self.budget, threads) for name in (AUTO, PYSAT, ORTOOLS)}
        self.refuted_bound: int | None = None
        """A bound that the last call showed to give no, even if it then ran out of time."""

    @property
    def calls(self) -> Counter[str]:
        """How often each library has been called."""
        return sum((run.calls for run in self.runs.values()), Counter())

    def decide(self, instance: Problem, confirm: bool = True) -> Solution:
        started = perf_counter()
        solution = self._ask(instance, PYSAT if self.engine == BOTH else self.engine)
        if self.engine == BOTH:
            solution = self._compare(solution, self._ask(instance, ORTOOLS))
        solution.seconds = perf_counter() - started
        if confirm:
            self.confirm(solution)
        return solution

    def second_opinion(self, solution: Solution, library: str, tuned: bool = True) -> bool:
        """Whether the library reaches the same answer within the budget. Raises if it differs."""
        other = self._ask(solution.instance, library, tuned)
        if other.answer not in (solution.answer, "unknown"):
            raise SolverFault(
                f"{_names(solution.engine)} answered {solution.answer}, "
                f"but {_names(library)} answered {other.answer}",
                solution.instance,
            )
        return other.answer == solution.answer and library in other.engine

    def _ask(self, instance: Problem, engine: str, tuned: bool = True) -> Solution:
        run = self.runs[engine]
        run.credit, run.refuted_bound = Credit(), None
        method = (tuned and self._tuned and tuned_method(type(instance))) or derived.decide
        try:
            found = method(instance, run)
        except OutOfBudget:
            return Solution(instance, "unknown", "not decided within the limit", engine, 0)
        except LibraryError as error:
            raise SolverFault(str(error), instance) from error
        finally:
            self.refuted_bound = run.refuted_bound
        if type(found) is not No:
            used = "+".join(sorted(run.credit.used, reverse=True)) or "presolve"
            return Solution(
                instance, "yes", WITNESS_EVIDENCE, used, 0, checked_witness(instance, found)
            )
        if found.proof:
            return Solution(instance, "no", f"checked proof: {found.proof}", "presolve", 0)
        used = "+".join(sorted(run.credit.refuting, reverse=True)) or "presolve"
        evidence = f"refuted by {_names(used)}" + (" in turn" if "+" in used else " alone")
        return Solution(instance, "no", evidence, used, 0)

    def _compare(self, first: Solution, second: Solution) -> Solution:
        if "unknown" in (first.answer, second.answer):
            return second if first.answer == "unknown" else first
        if first.answer != second.answer:
            message = f"PySAT answered {first.answer}, but OR-Tools answered {second.answer}"
            raise SolverFault(message, first.instance)
        if (first.engine, second.engine) == (PYSAT, ORTOOLS):
            first.engine = BOTH
            if first.answer == "no":
                first.evidence = BOTH_REFUTE_EVIDENCE
        return first

    def confirm(self, solution: Solution) -> None:
        """Offer the default engine's no to each library that has not given it, for a moment."""
        if self.engine != AUTO or solution.answer != "no":
            return
        agreeing, started = [], perf_counter()
        for library in LIBRARY_NAMES:
            if library != solution.engine:
                with self.budget.limited(CONFIRM_SECONDS):
                    if self.second_opinion(solution, library):
                        agreeing.append(library)
        solution.seconds += perf_counter() - started
        if agreeing and solution.engine in LIBRARY_NAMES:
            solution.evidence = BOTH_REFUTE_EVIDENCE
        elif agreeing:
            evidence = solution.evidence.removesuffix(" alone")
            solution.evidence = f"{evidence}; confirmed by {_names('+'.join(agreeing))}"


def checked_witness(instance: Problem, found: Any) -> Any:
    try:
        witness = instance.witness_shape.clean(found)
    except NotAWitness as error:
        raise SolverFault(f"a solver's witness has the wrong shape: {error}", instance) from error
    if not instance.verify(witness):
        raise SolverFault("a solver's witness fails the verifier", instance)
    return witness


def _names(engines: str) -> str:
    return " and ".join(
        LIBRARY_NAMES.get(name, "our own exact method") for name in engines.split("+")
    )
