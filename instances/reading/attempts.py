"""Run a function on unknowns: as it is or compiled if it can be, and otherwise by reading it."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from reductions.instances.errors import Interrupted, TooLarge
from reductions.instances.logic.circuit import Circuit
from reductions.instances.logic.watching import watching

_PLAIN = frozenset({"all", "any", "sum"})
"""Code that names these would fail as it is, or add up in quadratic time."""


def own_copy(witness: Any) -> Any:
    """For code that may change an unknown witness. The items themselves are shared."""
    return tuple(map(own_copy, witness)) if type(witness) is tuple else copy(witness)


def on_unknowns(
    circuit: Circuit,
    owners: Sequence[type],
    method: Callable[..., Any],
    arguments: Callable[[], Sequence[Any]],
    as_truth: bool = False,
    harmlessly: bool = False,
) -> Any:
    """The method's result. That it raises no error joins the circuit's obligations.

    ``harmlessly`` never runs it as it is, which could leave an unknown in a cache of the user's.
    """

    def as_it_is() -> Any:
        with watching(circuit, *owners):
            return method(*arguments())

    def compiled() -> Any:
        from reductions.instances.reading.compiling import run_compiled

        return run_compiled(circuit, method, arguments(), as_truth)

    names = getattr(getattr(method, "__code__", None), "co_names", ())
    attempts = (as_it_is, compiled) if _PLAIN.isdisjoint(names) else (compiled, as_it_is)
    for attempt in (compiled,) if harmlessly else attempts:
        kept = copy(circuit.facts), copy(circuit.obligations), copy(circuit.number_types)
        try:
            return attempt()
        except (Interrupted, TooLarge, MemoryError):
            raise
        except Exception:
            circuit.facts, circuit.obligations, circuit.number_types = kept
            circuit.misuse = None
    from reductions.instances.reading.running import read  # Most commands never need it.

    circuit.was_read = True
    with watching(circuit, *owners):
        return read(circuit, method, arguments(), as_truth)
