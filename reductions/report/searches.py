"""Terminal views of searches for a counterexample."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rich.console import Group

from reductions.catalog.finding import address_of
from reductions.instances.plain import counted
from reductions.report.terminal import Verbatim, cell, headline, table

if TYPE_CHECKING:
    from reductions.round_trips.verify import VerifyResult
    from reductions.round_trips.verify_all import VerifyResults
    from reductions.search.plan import Stage

_LARGE = 17
_COUNTS = ("yes", "no", "undecided", "witnesses")
COVERAGE_HEADINGS = ("size", "instances checked", "count", *_COUNTS)
SUMMARY_HEADINGS = (
    "reduction",
    "verdict",
    "instances",
    *_COUNTS,
    "by definition",
    "independent",
    "seconds",
    "note",
)
NOT_A_PROOF = (
    "A search is evidence, not a proof. 'reductions prove' covers all instances of a size."
)


def search_view(result: "VerifyResult") -> Group:
    title = headline(result.verdict, address_of(result.reduction))
    if result.counterexample:
        tried = (
            f"Found after {counted(result.tally.instances, 'instance')}, in {result.seconds:.1f} s."
        )
        warnings = [cell(f"Warning: {result.growth.warning}")] * result.growth.exponential
        return Group(title, Verbatim(result.counterexample), cell(tried), *warnings)
    lines = [cell(line) for line in account(result)]
    return Group(title, "", table(COVERAGE_HEADINGS, coverage_rows(result.stages)), "", *lines)


def searches_view(outcome: "VerifyResults") -> Any:
    results = outcome.results
    if len(results) == 1 and not outcome.unusable and not outcome.unfinished:
        return results[0].view
    parts: list[Any] = []
    for result in results:
        if result.verdict != "holds" or result.data["growth"]["warning"]:
            parts += [result.view, ""]
    for name, error in outcome.unusable.items():
        parts += [headline("unusable", name), Verbatim(error), ""]
    parts += [table(SUMMARY_HEADINGS, summary_rows(outcome)), ""]
    parts.append(headline(outcome.verdict, f"{tally_text(outcome)}."))
    held = any(result.verdict == "holds" for result in results)
    return Group(*parts, *([cell(NOT_A_PROOF)] if held else []))


def tally_text(outcome: "VerifyResults") -> str:
    verdicts = Counter(row[1] for row in summary_rows(outcome))
    words = {"violated": "broken", "undecided": "undecided", "unusable": "unusable"}
    others = [f"{verdicts[verdict]} {word}" for verdict, word in words.items() if verdicts[verdict]]
    return ", ".join([*others, f"{verdicts['holds']} of {verdicts.total()} passed the search"])


def summary_rows(outcome: "VerifyResults") -> list[tuple[Any, ...]]:
    counts = ("instances", *_COUNTS)
    rows = [
        (
            x.address,
            x.verdict,
            *map(x.data.get, counts),
            x.tally.by_both + x.tally.by_pysat + x.tally.by_ortools,
            x.tally.independent,
            f"{x.data['seconds']:.1f}",
            _remark(x.data),
        )
        for x in outcome.results
    ]
    others = dict.fromkeys(outcome.unusable, "unusable") | dict.fromkeys(
        outcome.unfinished, "undecided"
    )
    return rows + [(*other, *[None] * (len(counts) + 4)) for other in others.items()]


def _remark(data: dict[str, Any]) -> str:
    """What a grader should look at before accepting a pass."""
    remarks = {
        "growth warning": data["growth"]["warning"],
        "cut short": data["cut_short"],
        "precondition": data["precondition"],
        "no maps": not data["maps"],
    }
    found = ", ".join(remark for remark, applies in remarks.items() if applies)
    return found if data["verdict"] == "holds" else ""


def coverage_rows(stages: Sequence["Stage"]) -> list[tuple[Any, ...]]:
    """Stages that differ only in size share a row."""

    def scope(stage: "Stage") -> str:
        sampled = stage.phase == "listed" and not stage.complete
        return f"part of: {stage.scope}" if sampled else stage.scope

    rows = []
    for text, group in groupby((stage for stage in stages if stage.tally.instances), scope):
        alike = list(group)
        sizes = sorted({stage.size for stage in alike if stage.size is not None})
        span = "–".join(map(str, dict.fromkeys(sizes[:1] + sizes[-1:])))
        x = sum((stage.tally for stage in alike[1:]), alike[0].tally)
        rows.append((span, text, x.instances, x.yes, x.no, x.undecided, x.witnesses))
    return rows


def account(result: "VerifyResult") -> list[str]:
    """What was and was not checked, a sentence at a time."""
    tally, growth, reduction = result.tally, result.growth, result.reduction
    lines = [f"Not a pass: {result.doubt}."] if result.doubt else []
    deciders = {
        "from their definitions by PySAT and OR-Tools": tally.by_both,
        "from their definitions by PySAT": tally.by_pysat,
        "from their definitions by OR-Tools": tally.by_ortools,
        "with tuned methods": tally.by_tuned,
    }
    shares = ", ".join(f"{count:,} {how}" for how, count in deciders.items() if count)
    lines.append(f"{counted(tally.instances, 'instance')} in {result.seconds:.1f} s.")
    lines[-1] += f" Decided: {shares}." if shares else ""
    if tally.no:
        lines.append(
            f"Of {counted(tally.no, 'no-instance')}, {tally.independent:,} had a side refuted "
            "from its definition, which no tuned method can affect."
        )
    reached = max((x.size or 0 for x in result.stages if x.phase == "random"), default=None)
    if (
        result.request.is_default
        and reached is not None
        and reached < (result.request.size or _LARGE)
    ):
        lines.append(f"Larger instances were costly, so the random ones stop at size {reached}.")
    if result.cut_short:
        lines.append("The construction is slow, so the search was cut short.")
    if tally.rejected:
        lines.append(f"The precondition ruled out {counted(tally.rejected, 'more', 'more')}.")
    maps = [name for name in ("forward", "backward") if reduction.defines(name)]
    if not maps:
        lines.append("It has no witness maps, so only the answers were compared.")
    elif tally.yes:
        lines.append(
            f"The {' and '.join(maps)} map{'s were' if len(maps) > 1 else ' was'} checked on every "
            f"witness of {counted(tally.fully_mapped, 'yes-instance')}, and on a sample of the "
            f"witnesses of {tally.yes - tally.fully_mapped:,}."
        )
    exponents = {
        "the target's length": growth.size_exponent,
        "the construction's time": growth.time_exponent,
    }
    if rates := [f"{what} grows as about L^{x}" for what, x in exponents.items() if x is not None]:
        lines.append(f"With the source's length L, {', and '.join(rates)}.")
    if growth.warning:
        lines.append(f"Warning: {growth.warning}")
    return [*lines, NOT_A_PROOF] if result.verdict == "holds" else lines
