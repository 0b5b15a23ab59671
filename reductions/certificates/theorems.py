"""A bundle for a proof for every size: its questions in SMT-LIB, and a second solver's answers."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.certificates import bundle
from reductions.certificates.auditor import Mismatch, about
from reductions.certificates.definitions import Definitions
from reductions.certificates.findings import AuditResult
from reductions.instances.errors import InputError
from reductions.solvers.budget import Budget
from reductions.solvers.refutations.trusted.rejection import Rejected, insist
from reductions.theorems.establishing import establish
from reductions.theorems.tactics import EFFORTS, Oracle
from reductions.theorems.theorem import Obstacle
from reductions.theorems.z3_oracle import Z3

SCRIPT = ".smt2"


def has_second_solver() -> bool:
    return find_spec("cvc5") is not None


def _second_solver(budget: Budget) -> Oracle:
    from reductions.theorems.cvc5_oracle import Cvc5

    return Cvc5(budget).refutes


def questions_for(reduction: Reduction, budget: Budget) -> dict[str, str]:
    """Scripts by name. Where several would do, one is taken that the second solver refutes too."""
    oracles = [Z3(budget).refutes, *([_second_solver(budget)] if has_second_solver() else [])]
    try:
        theorem = establish(reduction, budget, refutes=lambda *x: all(ask(*x) for ask in oracles))
    except Obstacle as obstacle:
        raise Rejected(str(obstacle)) from None
    return {
        f"{x.name}-{n}": text for x in theorem.obligations for n, text in enumerate(x.scripts, 1)
    }


def accepted_theorem(
    folder: Path, manifest: dict[str, Any], definitions: Definitions, budget: Budget, own: bool
) -> AuditResult:
    """The questions are rebuilt from the code. The saved ones only say which of them to ask.

    A bundle that is our ``own`` was made a moment ago, and can be saved without a second solver.
    """
    if not own and not has_second_solver():
        raise InputError("auditing this proof needs cvc5: pip install 'reductions[audit]'")
    with about(bundle.MANIFEST):
        named, saved = manifest["reduction"], {}
        reduction = definitions.reduction(named["name"], named["built_in"])
        insist(
            not any(manifest[x] for x in bundle.CLAIMS), "it makes other claims beside a theorem"
        )
        for name in manifest["theorem"]["questions"]:
            with bundle.open_part(folder, name, SCRIPT) as file:
                saved[name] = file.read().split()
    definitions.insist_all_used()
    second, used = has_second_solver(), set()
    refutes = _second_solver(budget) if second else Z3(budget).refutes

    def if_saved(script: str, effort: int) -> bool:
        words = script.encode().split()
        names = [name for name, text in saved.items() if text == words]
        used.update(names)
        return bool(names) and any(refutes(script, more) for more in range(effort, EFFORTS))

    try:
        theorem = establish(reduction, budget, refutes=if_saved)
    except Obstacle as obstacle:
        raise Mismatch(f"the saved questions do not prove it. {obstacle}") from None
    if spare := [name for name in saved if name not in used]:
        raise Mismatch(f"{spare[0]}{SCRIPT} is not a question that the code gives")
    theorem.solver = "cvc5" if second else "Z3"
    return AuditResult("accepted", folder, theorem=(reduction, theorem))
