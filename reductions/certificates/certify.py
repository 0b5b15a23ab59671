"""Save the evidence for a result, once an audit has accepted it."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any

from reductions.certificates.audit import audit
from reductions.certificates.bundle import image_of
from reductions.certificates.findings import AuditResult
from reductions.certificates.staging import require_room, staged
from reductions.certificates.writing import BundleWriter
from reductions.instances.errors import InputError
from reductions.prover.prove import ProveResult
from reductions.report.result import Result
from reductions.round_trips.checked import CheckResult
from reductions.runtime.guard import guarded
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.refutations.trusted.rejection import Rejected, insist
from reductions.solvers.solution import Solution

Certifiable = Solution | CheckResult | ProveResult


@dataclass
class CertifyResult(Result):
    result: Certifiable
    verdict: str
    """The result's own verdict or answer, but "undecided" if a proof was sought and not reached."""
    audit: AuditResult | None = None
    """What the saved bundle establishes. None if nothing was saved."""
    reason: str | None = None
    """Why nothing was saved."""
    seconds: float = 0

    @property
    def certified(self) -> bool:
        return self.audit is not None

    def __bool__(self) -> bool:
        return self.certified and self.verdict in ("holds", "yes", "no")

    def to_json(self) -> dict[str, Any]:
        certificate = self.audit.to_json() if self.audit else {"reason": self.reason}
        return self.result.to_json() | {
            "certified": self.certified,
            "certificate": certificate | {"seconds": round(self.seconds, 4)},
        }

    def __rich__(self) -> Any:
        from rich.console import Group

        from reductions.report.answers import Solved
        from reductions.report.terminal import Verbatim

        lines = [f"Not certified, and nothing was saved: {self.reason}."]
        if self.audit:
            lines = [f"Certified in {self.audit.directory}. The audit established:"]
            lines += (f"  {line}" for line in self.audit.established)
        shown = Solved(self.result) if isinstance(self.result, Solution) else self.result
        return Group(shown, "", *map(Verbatim, lines))


def certify(
    result: Certifiable, directory: str | PathLike[str], *, timeout: float | None = None
) -> CertifyResult:
    """Save a bundle for a result of `solve`, `check` or `prove`, in a new or empty folder."""
    started, budget = perf_counter(), Budget(timeout)
    if not isinstance(result, Certifiable):
        raise InputError(f"expected a result of solve, check or prove, got {result!r:.80}")
    target = require_room(directory)
    verdict = result.answer if isinstance(result, Solution) else result.verdict
    if reason := _obstacle(result, verdict):
        return CertifyResult(result, verdict, reason=reason)
    outcome = CertifyResult(result, "undecided")
    try:
        found = save_audited(
            target,
            lambda draft: _write(result, draft, budget),
            _definitions(result),
            budget,
            verdict,
        )
        found.directory = Path(directory)
        outcome.verdict, outcome.audit = verdict, found
    except OutOfBudget:
        outcome.reason = "no checked proof was reached in time"
    except Rejected as rejection:
        outcome.reason = f"the evidence was rejected: {rejection}"
    outcome.seconds = perf_counter() - started
    return outcome


def save_audited(
    target: Path,
    write: Callable[[Path], list[str] | None],
    definitions: dict[str, Any],
    budget: Budget,
    verdict: str | None = None,
) -> AuditResult:
    """Keep what is written only if an audit accepts it, and its round trips have this verdict."""
    with staged(target) as draft:
        notes = guarded(lambda: write(draft), budget)
        found = audit(draft, timeout=budget.timeout, **definitions)
        if found.verdict == "undecided":
            raise OutOfBudget
        insist(found.accepted, str(found.reason))
        same = all(verdict in (None, trip.verdict) for trip in found.round_trips)
        insist(same, "it gives another verdict, so the construction is not deterministic")
    found.notes = notes or []
    return found


def _obstacle(result: Certifiable, verdict: str) -> str | None:
    if verdict in ("unknown", "undecided"):
        return "the question was not decided"
    failure = None if isinstance(result, Solution) else result.counterexample
    if failure and failure.kind not in ("unsound", "incomplete"):
        return "a bundle holds answers, and this failure is in the reduction's code or maps"
    return None


def _write(result: Certifiable, folder: Path, budget: Budget) -> None:
    if isinstance(result, Solution):
        writer = BundleWriter(folder, budget, None)
        writer.add_solution("instance", result)
        writer.finish()
        return
    reduction = result.reduction
    writer = BundleWriter(folder, budget, reduction)
    if failure := result.counterexample:
        source, target = failure.instance, image_of(reduction, failure.instance)
        writer.add_round_trip(
            "source", "target", reduction, writer.decide(source), writer.decide(target)
        )
    elif isinstance(result, ProveResult):
        writer.add_proof(reduction, result.scope)
    else:
        for trip, suffix in zip(result.trips, ("", "-past"), strict=False):
            assert trip.source and trip.target
            writer.add_round_trip(
                f"source{suffix}", f"target{suffix}", reduction, trip.source, trip.target
            )
        for name, solution in (("source", result.source), ("target", result.target)):
            if solution and solution.optimum is not None:
                writer.add_solution(name, solution)
    writer.finish()


def _definitions(result: Certifiable) -> dict[str, Any]:
    """What the audit must be given."""
    if isinstance(result, Solution):
        return {"problem": type(result.instance)}
    return {"reduction": result.reduction}
