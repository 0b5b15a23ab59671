"""Write a reduction's target as a file."""

from dataclasses import dataclass
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.instances.problem import Problem, layout, size_of, summary_of
from reductions.report.blocks import Block, Figure, Headline, OnPage, Text, Verbatim
from reductions.report.result import Result
from reductions.round_trips.check import reduce


@dataclass(frozen=True)
class Reduced(Result):
    reduction: Reduction
    source: Problem
    target: Problem
    has_bound: bool
    file: str

    def to_json(self) -> dict[str, Any]:
        summary = summary_of(self.target, bound=self.has_bound)
        return {"problem": self.target.problem_name, "instance": summary, "file": self.file}

    def blocks(self) -> list[Block]:
        return [
            OnPage([Headline(self.reduction.name)]),
            Verbatim("Wrote {file}: {problem} ({instance})".format_map(self.to_json())),
            Figure(self.source, side="Source"),
            *instance_blocks(self.target, self.has_bound, "Target"),
        ]


def instance_blocks(instance: Problem, has_bound: bool, side: str = "") -> list[Block]:
    remark = Text("No bound was given, so any that is shown only holds the place of one.")
    return [Figure(instance, side=side), OnPage([] if has_bound else [remark])]


def data_varies(reduction: Reduction, instance: Problem, target: Problem) -> bool:
    """Whether anything but the target's own bound changes with the source's bound."""
    own, theirs = str(layout(reduction.source).bound_name), layout(reduction.target).bound_name
    moved = min(size_of(instance), getattr(instance, own) + 2)
    other = reduce(reduction, instance.replace(**{own: moved}))
    return bool((other.replace(**{theirs: getattr(target, theirs)}) if theirs else other) != target)
