"""The field that holds a list of the user's own records, such as tasks or gates."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from random import Random
from typing import Any

from reductions.instances.fields.kind import Context, Kind, Space, sequence


def is_record(kind: Any) -> bool:
    return isinstance(kind, type) and (is_dataclass(kind) or hasattr(kind, "_fields"))


@dataclass(frozen=True)
class RecordList(Kind):
    """A tuple of named tuples or dataclass objects, which ``rows`` handles as plain tuples."""

    record: type
    rows: Kind

    def clean(self, value: Any, context: Context) -> tuple[Any, ...]:
        rows = self.rows.clean(_rows(sequence(value, "a sequence of records")), context)
        return tuple(self.record(*row) for row in rows)

    def spaces(self, size: int, context: Context, limit: int) -> list[Space]:
        return self.rows.spaces(size, context, limit)

    def random(self, size: int, context: Context, rng: Random, density: float) -> Any:
        return self.rows.random(size, context, rng, density)

    def numbers(self, value: Any) -> Iterable[Any]:
        return self.rows.numbers(_rows(value))

    def simpler(self, value: Any) -> Iterator[Any]:
        rows = _rows(value)
        return (x for x in self.rows.simpler(rows) if all(len(row) == len(rows[0]) for row in x))

    def renamed(self, value: Any, names: Mapping[Any, Any]) -> Any:
        return self.rows.renamed(_rows(value), names)

    def length(self, value: Any) -> int:
        return self.rows.length(_rows(value))

    def identity(self, value: Any) -> Any:
        return self.rows.identity(_rows(value))

    def to_json(self, value: Any) -> Any:
        return self.rows.to_json(_rows(value))


def _rows(records: Iterable[Any]) -> tuple[tuple[Any, ...], ...]:
    return tuple(
        tuple(getattr(x, field.name) for field in fields(x)) if is_dataclass(x) else tuple(x)
        for x in records
    )
