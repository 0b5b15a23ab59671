"""Which kind of field an annotation means."""

from collections.abc import Sequence
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import networkx as nx

from reductions.instances.fields.graphs import SimpleGraph
from reductions.instances.fields.kind import Kind
from reductions.instances.fields.numbers import Integer, NumberList
from reductions.instances.fields.records import RecordList, is_record
from reductions.instances.fields.samples import LabelledSample
from reductions.instances.sample import Sample


def kind_for(annotation: Any) -> Kind:
    """The last `Kind` in an ``Annotated``; else what a plain type suggests; else arbitrary data."""
    if get_origin(annotation) is Annotated:
        plain_type, *extras = get_args(annotation)
        kinds = [extra for extra in extras if isinstance(extra, Kind)]
        return kinds[-1] if kinds else kind_for(plain_type)
    if annotation in (nx.Graph, nx.DiGraph):
        return SimpleGraph(directed=annotation is nx.DiGraph)
    if annotation is Sample:
        return LabelledSample()
    if annotation is int:
        return Integer(least=None)
    entry = _entry_type(annotation)
    if entry is int:
        return NumberList(least=None)
    if is_record(entry):
        hints = list(get_type_hints(entry).values())
        return RecordList(entry, NumberList(None, len(hints)) if set(hints) == {int} else Kind())
    if get_origin(entry) is tuple and set(get_args(entry)) == {int}:
        return NumberList(least=None, width=len(get_args(entry)))
    return Kind()


def _entry_type(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (list, Sequence) or (origin is tuple and arguments[1:] == (...,)):
        return arguments[0]
    return None
