"""Graphs as adjacency lists, read by networkx: a vertex and its neighbours on each line."""

import re

import networkx as nx

from reductions.instances.formats.contents import Listing, Options, vertex_name
from reductions.instances.formats.source import Source, quoted

# networkx would take attributes, other separators and halves of names for vertices.
_NOT_PLAIN = re.compile(r'[{(\[,;|"%]|:(\s|$)|(^|\s)[-=<>]+(\s|$)')


def read_adjacency_list(source: Source, options: Options) -> Listing:
    lines = []
    for line, text in source.lines():
        if text := text.partition("#")[0].strip():
            if _NOT_PLAIN.search(text) or ("\t" in text and " " in text):
                expected = "an adjacency list's plain names, between either spaces or tabs"
                raise source.error(f"expected {expected}, found {quoted(text)}", line)
            lines.append(text)
    if not lines:
        raise source.error("there is no data; expected an adjacency list")
    graph = nx.parse_adjlist(lines, create_using=nx.DiGraph, nodetype=vertex_name)
    edges = list(graph.edges)
    return Listing(list(graph), None, edges, [None] * len(edges))
