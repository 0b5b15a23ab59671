"""Give a verdict on a bundle. Only an upgrade, or a proof of a reduction, loads a solver."""

import shlex
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any

from reductions.catalog.finding import ProblemLike, ReductionLike
from reductions.certificates import bundle
from reductions.certificates.acceptance import accepted
from reductions.certificates.auditor import Mismatch
from reductions.certificates.definitions import Definitions
from reductions.certificates.findings import AuditResult
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.refutations.trusted.rejection import Rejected


def audit(
    directory: str | PathLike[str],
    *,
    reduction: ReductionLike | None = None,
    problem: ProblemLike | None = None,
    timeout: float | None = None,
    upgrade: str | PathLike[str] | None = None,
) -> AuditResult:
    """Accept or reject a bundle. Give the reduction or the problem if it is not a built-in one.

    With ``upgrade``, its claims are proved afresh and, if all hold, saved in that new folder.
    """
    started, folder, budget = perf_counter(), Path(directory), Budget(timeout)
    manifest = bundle.read_manifest(folder)
    today = bundle.WITH_A_THEOREM if "theorem" in manifest else bundle.WITHOUT_COUNTS
    is_old = manifest["version"] < today
    definitions = Definitions(reduction, problem)
    try:
        if upgrade is None:
            result = accepted(folder, definitions, budget)
        else:
            from reductions.certificates.upgrade import upgraded

            result = upgraded(folder, Path(upgrade), definitions, budget)
    except Rejected as reason:
        result = AuditResult("rejected", folder, " ".join(str(reason).split()))
        if isinstance(reason, Mismatch) and is_old and upgrade is None:
            result.reason = f"{result.reason}. {_upgrade_advice(folder, reduction, problem)}"
    except OutOfBudget:
        task = "audit" if upgrade is None else "upgrade"
        result = AuditResult("undecided", folder, f"the time ran out before the {task} was done")
    result.seconds = perf_counter() - started
    return result


def _upgrade_advice(folder: Path, reduction: Any, problem: Any) -> str:
    words = ["reductions", "audit", str(folder), "--upgrade", "NEW"]
    for option, given in (("--reduction", reduction), ("--problem", problem)):
        if given is not None:
            words += [option, str(given) if isinstance(given, str | PathLike) else "FILE.py"]
    return f"An earlier release saved it; {shlex.join(words)} proves its claims afresh"
