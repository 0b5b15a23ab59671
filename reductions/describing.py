"""A reduction's claim, construction and a worked example."""

from dataclasses import dataclass
from inspect import getdoc
from random import Random
from textwrap import indent
from typing import Any

from reductions.catalog.finding import ReductionLike, find_reduction
from reductions.catalog.reduction import Reduction, ready
from reductions.catalog.registry import all_problems, all_reductions
from reductions.instances.documents import to_document
from reductions.instances.generators.random_instances import random_instance
from reductions.instances.problem import Problem, layout, text_of
from reductions.report.result import Result
from reductions.round_trips.check import check
from reductions.round_trips.checked import CheckResult

_EXAMPLE_SECONDS = 2


@dataclass
class Description(Result):
    reduction: Reduction
    example: CheckResult | None

    def to_json(self) -> dict[str, Any]:
        reduction, example = self.reduction, self.example
        sides = {"source": example.source, "target": example.target} if example is not None else {}
        return {
            "reduction": reduction.name,
            "source": reduction.source.problem_name,
            "target": reduction.target.problem_name,
            "claim": reduction.claim,
            "construction": reduction.construction,
            "precondition": reduction.precondition,
            "reference": reduction.reference,
            "example": {side: to_document(x.instance, x.witness) for side, x in sides.items() if x},
        }

    def __rich__(self) -> Any:
        from rich.console import Group
        from rich.text import Text

        from reductions.report.terminal import cell

        reduction = self.reduction
        sections = {
            "Claim": reduction.claim,
            "Precondition": reduction.precondition,
            "Construction": reduction.construction,
            "Forward map": self._documentation("forward"),
            "Backward map": self._documentation("backward"),
            "Reference": reduction.reference,
            "Example": self._worked_example(),
        }
        parts = [Text(reduction.name, "bold")]
        for heading, body in sections.items():
            if body:
                parts += [Text(f"\n{heading}", "bold"), cell(body)]
        return Group(*parts)

    def _documentation(self, method: str) -> str | None:
        own = getattr(self.reduction, method)
        return getdoc(own) if self.reduction.defines(method) and own.__doc__ else None

    def _worked_example(self) -> str | None:
        if self.example is None or not self.example.target:
            return None
        if self.example.counterexample:
            return str(self.example.counterexample)
        source, target = self.example.source, self.example.target
        lines = [
            f"{x.instance.problem_name}\n{indent(text_of(x.instance), '  ')}"
            for x in (source, target)
        ]
        for method, start, end in (("forward", source, target), ("backward", target, source)):
            if self.reduction.defines(method) and start.witness is not None:
                shape = end.instance.witness_shape
                own = start.instance.witness_shape.clean(start.witness)
                mapped = shape.clean(getattr(self.reduction, method)(source.instance, own))
                lines.append(f"{method}\n  from {start.witness_text}\n  to   {shape.text(mapped)}")
        return "\n".join(lines)


@dataclass
class Catalogue(Result):
    reductions: list[Reduction]
    problems: list[type[Problem]]

    def to_json(self) -> dict[str, Any]:
        reductions = [
            {
                "name": x.name,
                "source": x.source.problem_name,
                "target": x.target.problem_name,
                "claim": x.claim,
            }
            for x in self.reductions
        ]
        problems = [
            {"name": x.problem_name, "class": _signature(x), "question": _question(x)}
            for x in self.problems
        ]
        return {"reductions": reductions, "problems": problems}

    def __rich__(self) -> Any:
        from rich.console import Group

        from reductions.report.terminal import table

        data = self.to_json()
        reductions = [(x["name"], x["source"], x["target"]) for x in data["reductions"]]
        problems = table(
            ("problem", "in Python", "question"), (x.values() for x in data["problems"])
        )
        return Group(table(("reduction", "from", "to"), reductions), "", problems)


def _signature(problem: type[Problem]) -> str:
    return f"{problem.__name__}({', '.join(layout(problem).kinds)})"


def _question(problem: type[Problem]) -> str:
    return " ".join((problem.__doc__ or "").strip().partition("\n\n")[0].split())


def catalogue() -> Catalogue:
    """What ``reductions list`` prints."""
    reductions = [ready(kind) for _, kind in sorted(all_reductions().items())]
    return Catalogue(reductions, [problem for _, problem in sorted(all_problems().items())])


def describe(reduction: ReductionLike) -> Description:
    """What ``reductions show`` prints."""
    found = find_reduction(reduction)
    own = found.example()
    return Description(found, _random_example(found) if own is None else check(found, own))


def _random_example(reduction: Reduction) -> CheckResult | None:
    rng = Random(0)
    for attempt in range(200):
        instance: Problem | None = random_instance(reduction.source, 3 + attempt // 50, rng)
        if instance is not None and reduction.accepts(instance):
            result = check(reduction, instance, timeout=_EXAMPLE_SECONDS, witnesses=1)
            if result.source.witness or result.verdict != "holds":
                return result
    return None
