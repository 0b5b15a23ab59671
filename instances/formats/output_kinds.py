"""The kinds of file that we write, each with the mark by which an earlier one is recognised.

A mark is a pattern for the start of the content. Files from earlier releases must go on matching,
so when a writer changes, add to its mark. `tests/stored/outputs` keeps one of each.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class OutputKind:
    noun: str
    is_marked: Callable[[bytes], object] = lambda start: False
    """Whether content that starts so is an output of this kind."""
    is_folder: bool = False


def _marked(noun: str, mark: bytes) -> OutputKind:
    return OutputKind(noun, lambda start: re.match(mark, start))


def _record(noun: str, format: bytes) -> OutputKind:
    return _marked(noun, rb'(\xef\xbb\xbf)?\s*\{\s*"format":\s*"reductions-%s"' % format)


def _is_graph6(start: bytes) -> bool:
    """Any word is made of graph6's letters, so its length must fit its number of vertices too."""
    if not re.fullmatch(rb"[?-~]+\n", start):
        return False
    order, opening = start[0] - 63, 1
    if order == 63 and len(start) > 4:
        order, opening = (start[1] - 63 << 12) + (start[2] - 63 << 6) + start[3] - 63, 4
    return len(start) - 1 == opening + (order * (order - 1) // 2 + 5) // 6


def _is_plot(start: bytes) -> bool:
    """Matplotlib's, with our settings: no date in SVG and PDF, and 130 dots an inch in PNG."""
    if start.startswith(b"\x89PNG"):
        return b"Software\0Matplotlib" in start and b"pHYs\0\0\x13\xfe" in start
    if start.startswith(b"%PDF"):
        return b"/Creator (Matplotlib" in start and b"/CreationDate" not in start
    is_svg = start.startswith(b"<?xml") and b"<dc:title>Matplotlib v" in start
    return is_svg and b"<dc:date>" not in start


NEW_FILE = OutputKind("an earlier output")
"""It has no mark, so it replaces nothing."""
FOLDER = OutputKind("a folder", is_folder=True)
"""One that we add files to. Each of those is an output of its own."""
BUNDLE = OutputKind("a bundle", is_folder=True)

PAGE = _marked("a report page", rb'(?s)<!doctype html>\n.*?<body><main class="reductions">')
JUNIT = _marked("a JUnit report", rb'<\?xml.*\s*<testsuites>\s*<testsuite name="reductions verify"')
COUNTEREXAMPLE_PICTURE = _marked(
    "a picture of a counterexample",
    rb'<svg [^>]* role="img" aria-label="[^>]* font-family="system-ui, sans-serif" font-size="12">',
)
CATALOGUE_PICTURE = _marked(
    "a picture of the catalogue",
    rb"<svg [^>]*>\n<title>The catalogue</title>|digraph catalogue \{\n  rankdir=LR; node \[",
)
PLOT = OutputKind("a plot", _is_plot)
MEASUREMENTS = _marked(
    "a table of measurements",
    rb"problem,side,(family,size,density,k,instances,|(size,density,)?family,instance,answer,)",
)
PREDICTIONS = _marked("a table of predictions", rb"prediction\n")

HYPOTHESIS = _record("a saved hypothesis", b"hypothesis")
ANSWER = _record("an answer file", b"answer")
MANIFEST = _record("a suite's manifest", b"suite")
VARIABLE_MAP = _record("a variable map", b"variable-map")
RUNS = _record("a record of runs", b"runs")
CHECKPOINT = _record("a checkpoint", b"checkpoint")

# Most formats for instances have no room for a mark, so the mark is the exact layout that we write.
_BOUND, _NAME = rb"c .+, \w+ = \S+\n", rb'c \d+ is ".*"\n'
_WCNF = _marked("a WCNF encoding", rb"c optimum = -?\d+ [-+] least cost\n")
_FORMATS = {
    "dimacs": _marked("a DIMACS graph", rb"%s|%s|p (edge|arc) \d+ \d+\n" % (_BOUND, _NAME)),
    "pace": _marked("a PACE file", rb"%s|%s|p (td|hs) \d+ \d+\n" % (_BOUND, _NAME)),
    "graph6": OutputKind("a graph6 file", _is_graph6),
    "edgelist": _marked("an edge list", rb"# Nodes: \d+ Edges: \d+\n(?!#)"),
    "hmetis": _marked("an hMETIS file", rb"\d+ \d+( 10)?\n[-\da-fx \n]*\Z"),
    "csv": _marked("a table of examples", rb"(?s)(.*?,)?label\n[-\d,\n]*\Z"),
    "table": _marked("a table of examples", rb"(?s)(.*?\t)?label\n[-\d\t\n]*\Z"),
    "numbers": _marked(
        "a list of numbers", rb"(# The first 0 is .*\n)?(-?(0x[\da-f]+|\d+)[ \n])++\Z"
    ),
    "json": _marked("an instance in JSON", rb'\{\n  "format": "reductions-instance",\n'),
    "cnf": _marked("a CNF file", rb"(%s)?p cnf \d+ \d+\n" % _BOUND),
    "wcnf": _WCNF,
    "old-wcnf": _WCNF,
    "mps": _marked("an MPS encoding", rb"(\* optimum = - least cost\n)?NAME {10}instance\n"),
}


def of_format(format: str, has_bound: bool = False) -> OutputKind:
    """The kind of an instance or an encoding that is written in a format."""
    kind = _FORMATS[format]
    if has_bound and format in ("dimacs", "pace"):
        # We give the bound in a comment, which tells our file from anyone else's.
        return _marked(f"{kind.noun} with its bound", _BOUND)
    return kind
