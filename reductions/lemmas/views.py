"""Terminal views of checked lemmas."""

from itertools import groupby
from textwrap import indent, shorten
from typing import TYPE_CHECKING, Any

from rich.console import Group

from reductions.instances.plain import counted
from reductions.instances.problem import summary_of, text_of
from reductions.report.terminal import Verbatim, cell, headline, table

if TYPE_CHECKING:
    from reductions.lemmas.results import Failure, LemmaResult, LemmaResults

_IN_FULL_UP_TO = 5
_LONGEST_LINE = 600
_ORIGINS = {"examples": "given", "listed": "small", "random": "random"}


def lemmas_view(outcome: "LemmaResults") -> Group:
    results = outcome.lemmas
    in_full = len(results) <= _IN_FULL_UP_TO
    parts: list[Any] = []
    for result in results:
        if in_full or not result.as_expected:
            parts += [lemma_view(result), ""]
    if not in_full:
        headings = ("id", "verdict", "steps", "instances", "checks", "remark")
        parts += [table(headings, map(_row, results)), ""]
    counts = []
    for expected, noun, done in (
        ("holds", "statement", "held"),
        ("violated", "false statement", "refuted as expected"),
    ):
        if alike := [result for result in results if result.lemma.expected == expected]:
            met = sum(result.as_expected for result in alike)
            counts.append(f"{met} of {counted(len(alike), noun)} {done}")
    parts.append(headline(outcome.verdict, f"{', and '.join(counts)}, in {outcome.seconds:.1f} s."))
    if any(result.verdict == "holds" for result in results):
        parts.append(cell("What held was checked on these instances: evidence, not a proof."))
    if not in_full:
        parts.append(cell("'reductions lemmas ID' shows an entry's steps and counterexamples."))
    return Group(*parts)


def _row(result: "LemmaResult") -> tuple[Any, ...]:
    remark = ""
    if result.counterexample:
        remark = "expected" if result.as_expected else "NOT expected"
        remark += f": {summary_of(result.counterexample.instance)}"
    checks = sum(step.checks for step in result.steps)
    return result.id, result.verdict, len(result.steps), result.cases, checks, remark


def lemma_view(result: "LemmaResult") -> Group:
    lemma = result.lemma
    refuted = result.as_expected and result.counterexample
    title = headline(result.verdict, result.id + (", as expected" if refuted else ""))
    source = f" ({lemma.reference})" if lemma.reference else ""
    rows = [(step.name, result.verdict_of(step), step.checks, step.claim) for step in result.steps]
    parts: list[Any] = [title, cell(result.statement + source), ""]
    parts += [table(("step", "verdict", "checks", "claim"), rows), ""]
    for failure in result.counterexamples:
        parts += [Verbatim(_failure_text(failure)), ""]
    if result.doubt:
        parts.append(cell(f"Not a pass: {result.doubt}."))
    parts.append(cell(_coverage_text(result)))
    if lemma.corrected:
        parts.append(cell(f"Its corrected form is {lemma.corrected}."))
    return Group(*parts)


def _failure_text(failure: "Failure") -> str:
    happened = "is false" if failure.kind == "false" else f"ended with {failure.message},"
    lines = [f"Step {failure.step} {happened} on:", _details(failure)]
    if failure.shrunk_from:
        lines += ["Shrunk from:", _details(failure.shrunk_from)]
    return "\n".join([*lines, *filter(None, [failure.traceback])])


def _details(failure: "Failure") -> str:
    values = [f"{name.replace('_', ' ')}: {text}" for name, text in failure.values.items()]
    lines = [*text_of(failure.instance).splitlines(), *values]
    return indent("\n".join(shorten(x, _LONGEST_LINE, placeholder=" …") for x in lines), "  ")


def _coverage_text(result: "LemmaResult") -> str:
    parts = []
    for origin, group in groupby(result.coverage, lambda part: part.origin):
        alike = list(group)
        sizes = sorted({part.size for part in alike if part.size is not None})
        span = " to ".join(map(str, dict.fromkeys(sizes[:1] + sizes[-1:])))
        cases = sum(part.cases for part in alike)
        parts.append(f"{cases:,} {_ORIGINS[origin]}" + (span and f" of size {span}"))
    rejected = f" The hypothesis ruled out {result.rejected:,} more." if result.rejected else ""
    largest = result.lemma.largest
    capped = largest and any(part.size == largest for part in result.coverage)
    limit = f" This lemma goes no further than size {largest}." if capped else ""
    return f"Instances: {', '.join(parts) or 'none'}.{rejected}{limit}"
