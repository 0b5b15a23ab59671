"""What checking lemmas found."""

from dataclasses import dataclass, field
from typing import Any, Literal

from reductions.instances.documents import from_document, to_document
from reductions.instances.plain import counted
from reductions.instances.problem import Problem, size_of, summary_of
from reductions.lemmas import views
from reductions.lemmas.lemma import Lemma, statement_of
from reductions.report.result import Judged
from reductions.round_trips.counterexample import family_member

Verdict = Literal["holds", "violated", "undecided"]


@dataclass
class Failure:
    """An instance on which a step is false, or raises an exception."""

    step: str
    kind: Literal["false", "error"]
    message: str
    instance: Problem
    values: dict[str, str] = field(default_factory=dict)
    """The witness or other value that the step was given, and what it noted."""
    traceback: str | None = None
    shrunk_from: "Failure | None" = None

    def to_json(self) -> dict[str, Any]:
        return {
            "step": self.step,
            "kind": self.kind,
            "message": self.message,
            "size": size_of(self.instance),
            "summary": summary_of(self.instance),
            "instance": to_document(self.instance),
            "values": self.values,
            "traceback": self.traceback,
            "shrunk_from": self.shrunk_from and self.shrunk_from.to_json(),
        }

    @classmethod
    def from_json(cls, over: type[Problem], data: dict[str, Any]) -> "Failure":
        instance = instance_from(over, data["instance"])
        return cls(
            data["step"], data["kind"], data["message"], instance, data["values"], data["traceback"]
        )


def instance_from(over: type[Problem], document: dict[str, Any]) -> Problem:
    return from_document(family_member(over, document["problem"]), document)


@dataclass
class StepResult:
    name: str
    claim: str = ""
    checks: int = 0
    """How often the step said true or false: once an instance, or once for each value."""
    undecided: int = 0
    reason: str | None = None
    """Why it was first left undecided."""
    counterexample: Failure | None = None

    def leave_undecided(self, reason: str | None, times: int = 1) -> None:
        self.undecided += times
        self.reason = self.reason or reason

    @property
    def doubt(self) -> str | None:
        if self.undecided:
            return f"{self.name} is open on {counted(self.undecided, 'instance')}: {self.reason}"
        return None if self.checks else f"{self.name} was never checked"


@dataclass
class Coverage:
    """The instances of one origin and size that met the lemma's hypothesis."""

    origin: str
    size: int | None
    scope: str
    cases: int = 0


@dataclass
class LemmaResult(Judged):
    lemma: type[Lemma]
    steps: list[StepResult]
    coverage: list[Coverage] = field(default_factory=list)
    rejected: int = 0
    seconds: float = 0
    """Processor time, over all workers."""
    stopped: str | None = None
    """Why the search did not reach its end."""

    @property
    def id(self) -> str:
        return self.lemma.id

    @property
    def statement(self) -> str:
        return statement_of(self.lemma)

    @property
    def cases(self) -> int:
        return sum(part.cases for part in self.coverage)

    @property
    def counterexamples(self) -> list[Failure]:
        return [step.counterexample for step in self.steps if step.counterexample]

    @property
    def counterexample(self) -> Failure | None:
        """For the first step that fails."""
        return next(iter(self.counterexamples), None)

    @property
    def doubt(self) -> str | None:
        """Why a search that found no counterexample is not a pass."""
        if self.counterexample:
            return None
        unrefuted = "a counterexample was expected, and none was found"
        doubts = [self.stopped, *(step.doubt for step in self.steps)]
        return next(filter(None, doubts), unrefuted if self.lemma.expected == "violated" else None)

    @property
    def verdict(self) -> Verdict:
        return "violated" if self.counterexample else "undecided" if self.doubt else "holds"

    def verdict_of(self, step: StepResult) -> Verdict:
        if step.counterexample:
            return "violated"
        return "undecided" if step.doubt or self.stopped else "holds"

    @property
    def as_expected(self) -> bool:
        """It holds, or it is a misprint and was refuted. An exception refutes nothing."""
        errors = any(failure.kind == "error" for failure in self.counterexamples)
        return self.verdict == self.lemma.expected and not errors

    def to_json(self) -> dict[str, Any]:
        steps = [
            {
                "name": step.name,
                "claim": step.claim,
                "verdict": self.verdict_of(step),
                "checks": step.checks,
                "undecided": step.undecided,
                "counterexample": step.counterexample and step.counterexample.to_json(),
            }
            for step in self.steps
        ]
        return {
            "id": self.id,
            "verdict": self.verdict,
            "expected": self.lemma.expected,
            "as_expected": self.as_expected,
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "doubt": self.doubt,
            "statement": self.statement,
            "reference": self.lemma.reference,
            "corrected": self.lemma.corrected,
            "steps": steps,
            "cases": self.cases,
            "rejected": self.rejected,
            "coverage": [vars(part) for part in self.coverage],
            "seconds": round(self.seconds, 3),
        }

    def __rich__(self) -> Any:
        return views.lemma_view(self)


@dataclass
class LemmaResults(Judged):
    lemmas: list[LemmaResult]
    seed: int
    seconds: float = 0

    def __getitem__(self, id: str) -> LemmaResult:
        return {result.id: result for result in self.lemmas}[id]

    @property
    def verdict(self) -> Verdict:
        """It holds when every true statement holds and every misprint is refuted."""
        surprises = {result.verdict for result in self.lemmas if not result.as_expected}
        return "violated" if "violated" in surprises else "undecided" if surprises else "holds"

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "lemmas": [result.to_json() for result in self.lemmas],
            "seed": self.seed,
            "seconds": round(self.seconds, 3),
        }

    def __rich__(self) -> Any:
        return views.lemmas_view(self)
