"""The public `audit`, which loads the solvers only to upgrade a bundle."""

from os import PathLike

from reductions.catalog.finding import ProblemLike, ReductionLike
from reductions.certificates.audit import audit as audit_as_it_stands
from reductions.certificates.findings import AuditResult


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
    if upgrade is None:
        return audit_as_it_stands(directory, reduction=reduction, problem=problem, timeout=timeout)
    from reductions.certificates.upgrading import upgraded

    return upgraded(directory, upgrade, reduction, problem, timeout)
