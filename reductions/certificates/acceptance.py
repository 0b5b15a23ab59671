"""Send a bundle to the check that fits it. Only a proof of a reduction loads a solver."""

from pathlib import Path

from reductions.certificates import bundle
from reductions.certificates.auditor import Auditor
from reductions.certificates.definitions import Definitions
from reductions.certificates.findings import AuditResult
from reductions.runtime.guard import guarded
from reductions.solvers.budget import Budget


def accepted(
    folder: Path, definitions: Definitions, budget: Budget, own: bool = False
) -> AuditResult:
    """What a bundle establishes as it stands, unless this raises `Rejected` or `OutOfBudget`."""
    manifest = bundle.read_manifest(folder)

    def check() -> AuditResult:
        if "theorem" in manifest or manifest.get("proofs"):
            from reductions.certificates.real_runs import insist_unrefuted

            insist_unrefuted(manifest, definitions, budget)
        if "theorem" not in manifest:
            return Auditor(folder, definitions, budget).check(manifest)
        from reductions.certificates.theorems import accepted_theorem

        return accepted_theorem(folder, manifest, definitions, budget, own)

    return guarded(check, budget, keep=definitions.objects)
