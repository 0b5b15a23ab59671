"""The body of each result's page. Each leads with the verdict, and a counterexample comes first."""

from base64 import b64encode
from collections.abc import Iterable
from functools import singledispatch
from typing import Any
from xml.etree.ElementTree import Element

from reductions.catalog.finding import address_of
from reductions.certificates.certify import CertifyResult
from reductions.hard_instances import sweep_table
from reductions.hard_instances.sweep_result import HardnessResult
from reductions.instances.problem import Problem
from reductions.lemmas.results import Failure, LemmaResult, LemmaResults
from reductions.prover.prove import ProveResult
from reductions.report import proofs, searches, solutions
from reductions.report.web.figures import figure
from reductions.report.web.markup import badge, element, paragraphs, table
from reductions.round_trips.check import CheckResult
from reductions.round_trips.counterexample import Counterexample
from reductions.round_trips.records import Record
from reductions.round_trips.verify import VerifyResult
from reductions.round_trips.verify_all import VerifyResults
from reductions.search.tally import Tally
from reductions.solvers.solution import Solution


@singledispatch
def sections(result: Any) -> list[Element]:
    return [element("pre", str(result))]


def _lead(verdict: str, subject: str, *lines: str | None) -> Element:
    heading = element("h1", badge(verdict), " ", subject)
    return element("header", heading, *paragraphs(lines), class_=verdict)


def _pair(*figures: Element | None) -> Element:
    return element("div", *figures, class_="pair")


def _folded(title: Iterable[Any], parts: Iterable[Element], is_open: bool) -> Element:
    return element("details", element("summary", *title), *parts, open="" if is_open else None)


@sections.register
def _(instance: Problem) -> list[Element]:
    return [figure(instance)]


@sections.register
def _(solution: Solution) -> list[Element]:
    lines = solutions.bounds_text(solution), f"Evidence: {solution.evidence}."
    lead = _lead(solution.answer, solution.instance.problem_name, *lines)
    return [lead, figure(solution.instance, solution.witness)]


@sections.register
def _(solved: solutions.Solved) -> list[Element]:
    return sections(solved.solution)


@sections.register
def _(found: Counterexample) -> list[Element]:
    answers = {"unsound": ("no", "yes"), "incomplete": ("yes", "no")}.get(found.kind, ("", ""))
    source = figure(found.instance, found.witness, "Source", answers[0])
    target = (
        figure(found.target, found.target_witness, "Target", answers[1]) if found.target else None
    )
    parts = [element("h2", f"Counterexample: {found.kind}")]
    parts += paragraphs([found.message[0].upper() + found.message[1:]])
    parts += paragraphs([found.evidence and f"Evidence for the no: {found.evidence}."])
    parts.append(_pair(source, target))
    if found.mapped is not None:
        parts.append(element("p", "The map returned ", element("code", found.mapped[:2000])))
    if found.traceback:
        parts.append(element("pre", found.traceback))
    if found.replay:
        parts.append(element("p", "Replay it with ", element("code", found.replay)))
    return parts


@sections.register
def _(result: CheckResult) -> list[Element]:
    reduction = result.reduction
    if result.counterexample:
        lead = _lead(result.verdict, address_of(reduction), f"Claim: {reduction.claim}")
        return [lead, *sections(result.counterexample)]
    lines = f"Claim: {reduction.claim}", solutions.bounds_text(result.source)
    sides = {"Source": result.source, "Target": result.target}
    return [
        _lead(result.verdict, address_of(reduction), *lines, solutions.maps_text(result)),
        table(solutions.ANSWER_HEADINGS, solutions.answer_rows(result)),
        _pair(*(figure(x.instance, x.witness, side, x.answer) for side, x in sides.items() if x)),
    ]


@sections.register
def _(result: CertifyResult) -> list[Element]:
    lead, *rest = sections(result.result)
    lines = result.audit.established if result.audit else [f"Not certified: {result.reason}."]
    if result.verdict == "undecided":
        lead = _lead("undecided", "".join(lead[0].itertext()).partition(" ")[2])
    return [lead, element("h2", "Certificate"), *paragraphs(lines), *rest]


@sections.register
def _(result: VerifyResult) -> list[Element]:
    lines = [] if result.counterexample else searches.account(result)
    parts = [
        _lead(
            result.verdict, address_of(result.reduction), f"Claim: {result.reduction.claim}", *lines
        )
    ]
    if result.counterexample:
        parts += sections(result.counterexample)
    by_size: dict[Any, Tally] = {}
    for stage in result.stages:
        if stage.tally.instances:
            size = "given" if stage.size is None else stage.size
            by_size[size] = by_size.get(size, Tally()) + stage.tally
    rows = [
        (size, x.instances, x.yes, x.no, x.undecided, x.witnesses, _shares(x))
        for size, x in sorted(by_size.items(), key=lambda item: f"{item[0]:>9}")
    ]
    headings = ("size", "instances", "yes", "no", "undecided", "witnesses", "share of yes and no")
    origins = table(searches.COVERAGE_HEADINGS, searches.coverage_rows(result.stages))
    folded = _folded(["Where the instances came from"], [origins], is_open=False)
    return [*parts, element("h2", "Coverage"), table(headings, rows), folded]


@sections.register
def _(record: Record) -> list[Element]:
    return record.page_parts or [element("pre", str(record))]


def _shares(tally: Tally) -> Element:
    amounts = {"yes": tally.yes, "no": tally.no, "unknown": tally.undecided}
    bars = (
        element("i", class_=x, style=f"flex:{n}", title=f"{n:,} {x}") for x, n in amounts.items()
    )
    return element("span", *bars, class_="shares")


@sections.register
def _(outcome: VerifyResults) -> list[Element]:
    if len(outcome.results) == 1 and not outcome.unusable and not outcome.unfinished:
        return sections(outcome.results[0])
    ordered = sorted(outcome.results, key=lambda x: (x.verdict != "violated", x.verdict == "holds"))
    parts = [_lead(outcome.verdict, searches.tally_text(outcome), searches.NOT_A_PROOF)]
    folded = [
        _folded([badge(x.verdict), " ", x.address], sections(x), x.verdict != "holds")
        for x in ordered
    ]
    violated = sum(x.verdict == "violated" for x in ordered)
    summary = table(searches.SUMMARY_HEADINGS, searches.summary_rows(outcome))
    unusable = [
        _folded([f"Unusable: {name}"], [element("pre", error)], is_open=True)
        for name, error in outcome.unusable.items()
    ]
    first = folded[: min(violated, 1)]
    return [*parts, *first, summary, *unusable, *folded[len(first) :]]


@sections.register
def _(result: ProveResult) -> list[Element]:
    subject = f"{address_of(result.reduction)}, at size {result.scope.size}"
    claim = f"Claim: {result.reduction.claim}"
    if result.counterexample:
        return [_lead(result.verdict, subject, claim), *sections(result.counterexample)]
    parts = [_lead(result.verdict, subject, claim, *proofs.proof_account(result))]
    if result.steps:
        parts += [
            element("h2", "Solver calls"),
            table(proofs.STEP_HEADINGS, proofs.step_rows(result)),
        ]
    return parts


@sections.register
def _(failure: Failure) -> list[Element]:
    values = [(name.replace("_", " "), text[:2000]) for name, text in failure.values.items()]
    noted = element("figure", table(("with", "value"), values)) if values else None
    parts = [element("h2", f"Counterexample to the step {failure.step}")]
    parts.append(_pair(figure(failure.instance), noted))
    return [*parts, *([element("pre", failure.traceback)] if failure.traceback else [])]


@sections.register
def _(result: LemmaResult) -> list[Element]:
    lemma = result.lemma
    expected = "This is a misprint, refuted as expected." if result.as_expected else None
    lead = _lead(
        result.verdict,
        result.id,
        result.statement + (f" ({lemma.reference})" if lemma.reference else ""),
        expected if result.counterexample else None,
        lemma.corrected and f"Its corrected form is {lemma.corrected}.",
        result.doubt and f"Not a pass: {result.doubt}.",
    )
    steps = [(x.name, result.verdict_of(x), x.checks, x.claim) for x in result.steps]
    coverage = [(x.origin, x.size, x.scope, x.cases) for x in result.coverage if x.cases]
    return [
        lead,
        *(part for failure in result.counterexamples for part in sections(failure)),
        element("h2", "Steps"),
        table(("step", "verdict", "checks", "claim"), steps),
        element("h2", "Coverage"),
        table(("origin", "size", "instances checked", "count"), coverage),
    ]


@sections.register
def _(outcome: LemmaResults) -> list[Element]:
    if len(outcome.lemmas) == 1:
        return sections(outcome.lemmas[0])
    met = sum(x.as_expected for x in outcome.lemmas)
    subject = f"{met} of {len(outcome.lemmas)} statements behaved as expected"
    lines = "Each true statement should hold, and each misprint be refuted."
    parts = [
        _lead(outcome.verdict, subject, lines, "What held was checked on instances, not proved.")
    ]
    ordered = sorted(outcome.lemmas, key=lambda x: (x.as_expected, not x.counterexample))
    for x in ordered:
        remark = element("span", " refuted, as expected", class_="quiet")
        title = [
            badge(x.verdict),
            " ",
            x.id,
            remark if x.as_expected and x.counterexample else None,
        ]
        parts.append(_folded(title, sections(x), is_open=x is ordered[0] or not x.as_expected))
    return parts


@sections.register
def _(result: HardnessResult) -> list[Element]:
    lines = sweep_table.remarks(result)
    lead = element("header", element("h1", result.title), *paragraphs(lines))
    if result.disagreements:
        lead = _lead("violated", sweep_table.disagreement(result), result.title, *lines)
    source = f"data:image/svg+xml;base64,{b64encode(result.to_svg().encode()).decode()}"
    plot = element("img", src=source, alt="The share of yes-instances, and the solvers' conflicts")
    return [lead, plot, table(*sweep_table.headings_and_rows(result))]
