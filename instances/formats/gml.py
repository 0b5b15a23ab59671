"""Graphs in GML, read by networkx."""

import re
from typing import Any

import networkx as nx

from reductions.instances.formats.contents import Listing, Options, Weight, vertex_name
from reductions.instances.formats.source import Source

_STRING_OR_COMMENT = re.compile(r'("[^"]*")|#.*')
_MISREAD = re.compile(
    r'"[^"]*"|(?=[gvw\d])\b(?:(?P<opening>graph\s*\[)'
    r"|(?P<key>(?:weight|value)\s+)(?:NP\.FLOAT\d+\()?(?P<real>[-+]?\d+[.eE][-+\deE]*)\)?"
    r"|(?<!\.)(?P<mantissa>\d+)(?=[eE][-+]?\d))"
)


def read_gml(source: Source, options: Options) -> Listing:
    # networkx takes a quotation mark in a comment for the start of a string.
    text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", source.text)
    text = _MISREAD.sub(_respelled, text)
    try:
        graph = nx.parse_gml(text.split("\n"), label=None)
    except nx.NetworkXError as error:
        cause, line = str(error), None
        if place := re.search(r" at \((\d+), \d+\)$", cause):
            cause, line = cause[: place.start()], int(place[1])
        raise source.error(f"not valid GML: {cause:.200}", line) from None
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise source.error("not valid GML: a graph, node or edge is malformed") from None

    names = _names(source, graph)
    listing = Listing(list(names.values()), graph.is_directed())
    for node, weight in graph.nodes(data="weight"):
        if weight is not None:
            listing.vertex_weights[names[node]] = Weight(str(weight))
    loop_lines = _loop_lines(text) if nx.number_of_selfloops(graph) else {}
    for u, v, attributes in graph.edges(data=True):
        weight = attributes.get("weight", attributes.get("value"))
        line = loop_lines.get(str(u)) if u == v else None
        listing.add(names[u], names[v], line, None if weight is None else str(weight))
    return listing


def _respelled(found: re.Match[str]) -> str:
    """A piece of GML, written so that networkx reads it as it is meant."""
    match found.lastgroup:
        case "opening":  # it refuses repeated edges that are not declared
            return found[0] + " multigraph 1 "
        case "real":  # it would round a weight to a float
            return f'{found["key"]}"{found["real"]}"'
        case "mantissa":  # it takes 1e+05 for the number 1 and an attribute e
            return found[0] + "."
    return found[0]


def _names(source: Source, graph: Any) -> dict[Any, Any]:
    written = graph.nodes(data="label")
    labels = {node: vertex_name(str(name)) for node, name in written if isinstance(name, str | int)}
    if len(set(labels.values())) == len(graph):
        return labels
    if labels:
        source.notes.append("vertices are named by id, because labels are missing or repeated")
    return {node: node for node in graph}


def _loop_lines(text: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    line, position = 1, 0
    for loop in re.finditer(
        r'\b(?:source|target)\s+"?([^\s"]+)"?\s+(?:source|target)\s+"?\1\b', text
    ):
        line, position = line + text.count("\n", position, loop.start()), loop.start()
        lines.setdefault(loop[1], line)
    return lines
