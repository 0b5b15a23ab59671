"""Small builders for HTML and SVG elements."""

import re
from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element

from reductions.report.blocks import Amount, Shares, harmless

_STATUSES = ("holds", "violated", "undecided", "unusable", "yes", "no", "unknown")


def element(tag: str, *children: Any, **attributes: Any) -> Element:
    """Children are elements or text; None is skipped. In a name, _ stands for - or is dropped."""
    node = Element(tag)
    for name, value in attributes.items():
        if value is not None:
            shown = f"{value:.1f}" if isinstance(value, float) else str(value)
            node.set(name.rstrip("_").replace("_", "-"), harmless(shown))
    for child in children:
        if isinstance(child, Element):
            node.append(child)
        elif child is not None and len(node):
            node[-1].tail = (node[-1].tail or "") + harmless(child)
        elif child is not None:
            node.text = (node.text or "") + harmless(child)
    return node


def badge(status: str) -> Element:
    return element("span", status, class_=f"badge {status}")


def _breakable(text: str) -> list[Any]:
    """An address may wrap between folder, file and class, to keep later columns in view."""
    first, *others = re.split(r"(?<=\w\w[/:])(?=[^\W\d])", text)
    return [first, *(part for other in others for part in (element("wbr"), other))]


def table(headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> Element:
    listed = [list(row) for row in rows]

    def align(column: int) -> str | None:
        return "number" if any(type(row[column]) in (int, Amount) for row in listed) else None

    def cell(column: int, value: Any) -> Element:
        if isinstance(value, Shares):
            bars = (
                element("i", class_=x, style=f"flex:{n}", title=f"{n:,} {x}")
                for x, n in value.items()
            )
            return element("td", element("span", *bars, class_="shares"))
        shown = (
            f"{value:,}" if type(value) is int else badge(value) if value in _STATUSES else value
        )
        parts = _breakable(shown) if isinstance(shown, str) else [shown]
        return element("td", *parts, class_=align(column))

    head = element("tr", *(element("th", text, class_=align(i)) for i, text in enumerate(headings)))
    body = (element("tr", *(cell(i, value) for i, value in enumerate(row))) for row in listed)
    grid = element("table", element("thead", head), element("tbody", *body))
    return element("div", grid, class_="scroll")
