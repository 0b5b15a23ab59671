"""A piece of SVG of known size."""

from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

from reductions.report.web.markup import element

INK, FAINT, PALE, MARK, WRONG = "#1f2933", "#8b95a1", "#eef1f4", "#1d6fd1", "#d1242f"
CHARACTER_WIDTH = 7.0


@dataclass
class Picture:
    width: float
    height: float
    key: str = ""
    """What the marks mean."""
    parts: list[Element] = field(default_factory=list)

    def add(self, tag: str, *children: Any, **attributes: Any) -> None:
        self.parts.append(element(tag, *children, **attributes))

    def label(self, text: str, x: float, y: float, anchor: str = "middle", **style: Any) -> None:
        style = {"fill": INK, "text_anchor": anchor, "dominant_baseline": "central"} | style
        self.add("text", text, x=x, y=y, **style)

    def place(self, other: "Picture", x: float, y: float) -> None:
        self.add("g", *other.parts, transform=f"translate({x:.1f} {y:.1f})")

    def svg(self, description: str) -> Element:
        return element(
            "svg",
            element("rect", width="100%", height="100%", fill="white"),
            *self.parts,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {self.width:.0f} {self.height:.0f}",
            width=round(self.width),
            height=round(self.height),
            role="img",
            aria_label=description,
            font_family="system-ui, sans-serif",
            font_size=12,
        )


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
