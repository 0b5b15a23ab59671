"""Choosing one graph from a file that may hold several."""

from collections.abc import Iterable
from typing import TypeVar

from reductions.instances.formats.source import Source

T = TypeVar("T")


def chosen_graph(source: Source, graphs: Iterable[T], index: int | None) -> T:
    """The graph with that number, from 1. Without a number the file must hold exactly one."""
    chosen, count = [], 0
    for count, graph in enumerate(graphs, start=1):
        if count == (1 if index is None else index):
            chosen.append(graph)
    if not count:
        raise source.error("the file holds no graph")
    if not chosen or (index is None and count > 1):
        held = f"{count:,} graphs" if count > 1 else "1 graph"
        raise source.error(f"the file holds {held}; choose one with --index, from 1 to {count}")
    if count > 1:
        source.notes.append(f"graph {index} of the {count:,} in the file")
    return chosen[0]
