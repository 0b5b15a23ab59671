"""Blocks as one self-contained page, or as a fragment for a notebook."""

import platform
from base64 import b64encode
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, tostring

from reductions.instances.problem import Problem
from reductions.report.answers import solution_blocks
from reductions.report.blocks import (
    Block,
    Figure,
    Heading,
    Headline,
    OnPage,
    Plot,
    Rendered,
    Section,
    Table,
    Text,
    Verbatim,
    shown_in,
)
from reductions.report.web.figures import figure
from reductions.report.web.markup import badge, element, table
from reductions.solvers.solution import Solution

_PACKAGES = ("reductions", "python-sat", "ortools", "networkx")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def fragment(shown: Any) -> str:
    if isinstance(shown, Problem):
        blocks: Sequence[Block] = [Figure(shown)]
    else:
        blocks = solution_blocks(shown) if isinstance(shown, Solution) else shown.blocks()
    body = element("div", _style(), *elements(blocks), class_="reductions")
    return tostring(body, "unicode", method="html")


def page(blocks: Sequence[Block], command: str | None = None, notes: Sequence[str] = ()) -> str:
    body = elements(blocks)
    versions = [f"{name} {version(name)}" for name in _PACKAGES]
    footer = element(
        "footer",
        element("h2", "To reproduce"),
        element("pre", command) if command else None,
        *(element("p", f"Note: {line}") for line in notes),
        element("p", ", ".join([*versions, f"Python {platform.python_version()}"]), class_="quiet"),
    )
    title = "".join(
        next((h1 for x in body for h1 in x.iter("h1")), element("h1", "reductions")).itertext()
    )
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", title),
        _style(),
    )
    html = element(
        "html",
        head,
        element("body", element("main", *body, footer, class_="reductions")),
        lang="en",
    )
    return f"<!doctype html>\n{tostring(html, 'unicode', method='html')}\n"


def elements(blocks: Sequence[Block]) -> list[Element]:
    """Figures that follow each other stand side by side, and text joins the headline before it."""
    made: list[Element] = []
    for kind, alike in groupby(shown_in(blocks, OnPage), type):
        drawn = [part for block in alike for part in _drawn(block)]
        if kind is Text and made and made[-1].tag == "header":
            made[-1].extend(drawn)
        else:
            made += [element("div", *drawn, class_="pair")] if kind is Figure else drawn
    return made


def _drawn(block: Block) -> Sequence[Element]:
    match block:
        case Headline(_, verdict):
            return [element("header", element("h1", *_titled(block)), class_=verdict)]
        case Heading(text):
            return [element("h2", text)]
        case Text(text):
            return [element("p", text)]
        case Verbatim(text):
            return [element("pre", text)]
        case Table(headings, rows):
            return [table(headings, rows)]
        case Figure(instance, witness, side, answer):
            return [figure(instance, witness, side, answer)]
        case Plot(svg, description):
            source = f"data:image/svg+xml;base64,{b64encode(svg().encode()).decode()}"
            return [element("img", src=source, alt=description)]
        case Section(title, inner, is_open):
            summary = element("summary", *_titled(title))
            return [element("details", summary, *elements(inner), open="" if is_open else None)]
        case Rendered(parts):
            return parts
    raise TypeError(f"not a block: {block!r}")


def _titled(headline: Headline) -> list[Any]:
    return [*([badge(headline.verdict), " "] if headline.verdict else []), headline.subject]


def _style() -> Element:
    return element("style", (files(__package__) / "page.css").read_text(encoding="utf-8"))
