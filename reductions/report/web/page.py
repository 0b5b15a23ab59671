"""One self-contained page for a result, or a fragment for a notebook."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from typing import Any
from xml.etree.ElementTree import Element, tostring

from reductions.report.web.markup import element
from reductions.report.web.sections import sections

_PACKAGES = ("reductions", "python-sat", "ortools", "networkx")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def fragment(result: Any) -> str:
    return tostring(
        element("div", _style(), *sections(result), class_="reductions"), "unicode", method="html"
    )


def page(result: Any, command: str | None = None, notes: Sequence[str] = ()) -> str:
    body = sections(result)
    versions = [f"{name} {version(name)}" for name in _PACKAGES]
    footer = element(
        "footer",
        element("h2", "To reproduce"),
        element("pre", command) if command else None,
        *(element("p", f"Note: {line}") for line in notes),
        element("p", ", ".join([*versions, f"Python {platform.python_version()}"]), class_="quiet"),
    )
    title = "".join(next(body[0].iter("h1"), element("h1", "reductions")).itertext())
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


def _style() -> Element:
    return element("style", (files(__package__) / "page.css").read_text(encoding="utf-8"))
