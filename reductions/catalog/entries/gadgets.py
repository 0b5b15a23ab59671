"""Pieces that several constructions share."""

from collections.abc import Container, Iterable
from typing import Any

from reductions.instances.fields import holders
from reductions.instances.limits import MAX_ENTRIES, within
from reductions.instances.logic import edges_of, graph_of, image, joined, non_edges


def complement(graph: Any) -> Any:
    """The graph with the same vertices and the opposite edges. Refuses if it is too large."""
    pairs = len(graph) * (len(graph) - 1) // 2
    if pairs > MAX_ENTRIES:
        within(pairs - len(edges_of(graph)), MAX_ENTRIES, "edges")
    return graph_of(graph, non_edges(graph))


def both_ways(graph: Any) -> Any:
    """Two opposite arcs for each edge."""
    return joined(edges_of(graph), image(edges_of(graph), lambda u, v: (v, u)))


def edges_at(graph: Any) -> dict[Any, frozenset[Any]]:
    """For each vertex, the edges that it touches."""
    edges = list(edges_of(graph))
    return {v: frozenset(edges[i] for i in places) for v, places in holders(graph, edges).items()}


def places_of(chosen: Container[Any], items: Iterable[Any]) -> set[int]:
    """The positions of the chosen items."""
    return {place for place, item in enumerate(items) if item in chosen}


def items_at(places: Container[int], items: Iterable[Any]) -> set[Any]:
    """The items at these positions."""
    return {item for place, item in enumerate(items) if place in places}


def assignment_with(true: Container[int], variables: int) -> dict[int, bool]:
    """A variable is true if it is among these literals."""
    return {variable: variable in true for variable in range(1, variables + 1)}


def true_literals(assignment: dict[int, bool]) -> set[int]:
    return {variable if value else -variable for variable, value in assignment.items()}


def first_true_slot(clause: Iterable[int], true: Container[int]) -> int:
    return next(slot for slot, literal in enumerate(clause) if literal in true)


def rotated(cycle: list[Any], start: Any) -> list[Any]:
    """The same cycle, read from this vertex."""
    place = cycle.index(start)
    return cycle[place:] + cycle[:place]
