"""Establish an older bundle's claims again. None of its formulas or proofs is read."""

from pathlib import Path
from typing import Any

from reductions.catalog.chain import is_catalogued
from reductions.certificates import bundle
from reductions.certificates.auditor import (
    about,
    insist_reached,
    insist_taken,
    saved_instance,
    scope_of,
)
from reductions.certificates.certify import save_audited
from reductions.certificates.definitions import Definitions
from reductions.certificates.findings import AuditResult
from reductions.certificates.writer import BundleWriter
from reductions.instances.documents import witness_from_document
from reductions.instances.problem import identity_of
from reductions.solvers.budget import Budget
from reductions.solvers.refutations.trusted.rejection import insist, integer
from reductions.solvers.solution import Solution


def upgraded(old: Path, new: Path, definitions: Definitions, budget: Budget) -> AuditResult:
    """The audit of the new bundle."""
    target = bundle.require_room(new, old)
    result = save_audited(target, _Upgrade(old, definitions, budget).write, definitions, budget)
    result.directory = new
    return result


class _Upgrade:
    """All is read first, so that a failure to solve or to write is not taken for a bad bundle."""

    def __init__(self, folder: Path, definitions: Definitions, budget: Budget) -> None:
        self._folder, self._manifest = folder, bundle.read_manifest(folder)
        self._definitions, self._budget = definitions, budget
        self._answers: dict[str, Solution] = {}
        self.notes: list[str] = []

    def write(self, draft: Path) -> list[str]:
        """Gives notes on what has changed."""
        manifest, reduction = self._manifest, None
        with about(bundle.MANIFEST):
            for name, claim in manifest["answers"].items():
                with about(name):
                    self._answers[name] = self._claimed(name, claim)
            optima = [self._optimum(**claim) for claim in manifest["optima"]]
            if manifest["round_trips"] or manifest["proofs"] or "theorem" in manifest:
                named = manifest["reduction"]
                reduction = self._definitions.reduction(named["name"], named["built_in"])
            trips = [self._round_trip(reduction, **claim) for claim in manifest["round_trips"]]
            scopes = [scope_of(x["size"], x["k"], x["sets"]) for x in manifest["proofs"]]
        writer = BundleWriter(draft, self._budget, reduction)
        for name, claimed in self._answers.items():
            found = claimed if claimed.witness is not None else writer.decide(claimed.instance)
            insist(found.answer == claimed.answer, f"{name}: the answer is {found.answer}")
            claimed.witness = found.witness
            writer.add_solution(name, claimed)
        for name in optima:
            self._prove_optimum(writer, name)
        if reduction:
            for source, target, verdict in trips:
                ends = self._answers[source], self._answers[target]
                reached = writer.add_round_trip(source, target, reduction, *ends)
                insist(reached == verdict, f"on {source}, the verdict is {reached}")
            for scope in scopes:
                writer.add_proof(reduction, scope)
            if "theorem" in manifest:
                writer.add_theorem(reduction)
        writer.finish()
        return self.notes

    def _claimed(self, name: str, claim: dict[str, Any]) -> Solution:
        """The old witness is kept for a yes, if it passes."""
        instance, document = saved_instance(self._folder, name, claim, self._definitions)
        insist(claim["answer"] in ("yes", "no"), "the answer is neither yes nor no")
        witness = witness_from_document(instance, document)
        passes = claim["answer"] == "yes" and witness is not None and instance.is_witness(witness)
        return Solution(instance, claim["answer"], "", "", 0, witness if passes else None)

    def _optimum(self, value: int, at: str, past: str | None) -> str:
        insist_reached(at, self._answers[at], integer(value))
        return at

    def _prove_optimum(self, writer: BundleWriter, name: str) -> None:
        best = self._answers[name]
        if (beyond := bundle.just_past(best.instance)) is not None:
            known = (x for x in self._answers.values() if bundle.same_question(x.instance, beyond))
            answer = (next(known, None) or writer.decide(beyond)).answer
            insist(answer == "no", f"{name} is not at its optimum: it is a yes just past it")
        writer.add_optimum(name, best.instance, best.witness)

    def _round_trip(
        self, reduction: Any, source: str, target: str, verdict: str
    ) -> tuple[str, str, str]:
        instance = self._answers[source].instance
        insist_taken(source, instance, reduction)
        image = bundle.image_of(reduction, instance)
        if identity_of(image) != identity_of(self._answers[target].instance):
            # Only our own constructions change between releases.
            other = f"{target} is not what {reduction.name} constructs from {source}"
            is_old = self._manifest["version"] < bundle.WITHOUT_COUNTS
            insist(is_catalogued(reduction) and is_old, other)
            self.notes.append(f"The old {other} today, so the round trip has a new target.")
        return source, target, verdict
