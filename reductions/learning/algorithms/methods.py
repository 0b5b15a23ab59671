"""Which algorithm learns which class."""

from reductions.instances.errors import InputError
from reductions.instances.hypotheses import Dnf
from reductions.learning.algorithms.elimination import learn_k_cnf, learn_k_dnf, learn_monomial
from reductions.learning.algorithms.exact import (
    BOTH_LABELS,
    fit_assignment,
    fit_dnf,
    fit_monomial,
    fit_threshold,
)
from reductions.learning.algorithms.examples import Examples, Fit
from reductions.learning.algorithms.linear import learn_threshold
from reductions.learning.algorithms.majority import learn_majority_table
from reductions.learning.algorithms.names import COMPLEMENTS, OVER_CLAUSES
from reductions.solvers.decide import Solver
from reductions.solvers.methods.row_sets import complement

EXACT, POLYNOMIAL = "exact", "polynomial"

IMPROPER = {"k-term-dnf": "k-cnf", "k-clause-cnf": "k-dnf", "clause-assignment": "clause-table"}
"""The larger class from which each of these gets its hypothesis in polynomial time."""

_ONLY_POLYNOMIAL = ("k-dnf", "k-cnf", "clause-table")


def method_for(name: str, method: str | None) -> str:
    """The method asked for or, by default, the exact one if the class has one."""
    if name == "positive-monomial":
        raise InputError("positive-monomial has no learner of its own; learn a monomial")
    if method not in (None, EXACT, POLYNOMIAL):
        raise InputError(f"unknown method {method!r}; choose {EXACT} or {POLYNOMIAL}")
    if method == EXACT and name in ("k-dnf", "k-cnf"):
        raise InputError(f"{name} is learned by elimination alone; use the method {POLYNOMIAL}")
    return POLYNOMIAL if name in _ONLY_POLYNOMIAL else method or EXACT


def fit_class(
    name: str, k: int, method: str, examples: Examples, solver: Solver, seed: int = 0
) -> Fit:
    """A polynomial method raises `OutOfBudget` at a time-out; an exact one gives its best."""
    if name in COMPLEMENTS:
        dual = fit_class(COMPLEMENTS[name], k, method, examples.opposite(), solver, seed)
        return Fit(examples, complement(dual.hypothesis), dual.lower, dual.evidence)
    if method == POLYNOMIAL:
        return _fit_quickly(name, k, examples, solver)
    if name == "threshold":
        return fit_threshold(examples, solver)
    if name == "clause-assignment":
        return fit_assignment(examples, solver, seed)
    if name == "monomial":
        return fit_monomial(examples, solver)
    if k > 1:
        return fit_dnf(examples, k, solver, seed)
    single = fit_monomial(examples, solver)
    return Fit(examples, Dnf([single.hypothesis]), single.lower, single.evidence)


def _fit_quickly(name: str, k: int, examples: Examples, solver: Solver) -> Fit:
    if name in OVER_CLAUSES:
        fit = Fit(examples, learn_majority_table(examples.pairs))
        fit.at_least(fit.errors, BOTH_LABELS)
        return fit
    if name == "threshold":
        function = learn_threshold(examples.sample, solver.budget)
        if function is None:
            raise InputError(
                "no threshold function fits every example, which linear programming needs; "
                f"the method {EXACT} finds one with the fewest errors"
            )
        return Fit(examples, function)
    if name == "monomial":
        fit = Fit(examples, learn_monomial(examples.rows, examples.labels))
    else:
        eliminate = learn_k_dnf if name == "k-dnf" else learn_k_cnf
        fit = Fit(examples, eliminate(examples.rows, examples.labels, k, solver.budget))
    fit.at_least(min(fit.errors, 1), "elimination finds a consistent hypothesis if there is one")
    return fit
