"""Run a function on unknowns: as it is if it can, and otherwise by reading it."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from reductions.instances.errors import Interrupted, TooLarge
from reductions.instances.logic.circuit import Circuit
from reductions.instances.logic.watching import watching


def own_copy(witness: Any) -> Any:
    """For code that may change an unknown witness. The items themselves are shared."""
    return tuple(map(own_copy, witness)) if type(witness) is tuple else copy(witness)


def on_unknowns(
    circuit: Circuit,
    owners: Sequence[type],
    method: Callable[..., Any],
    arguments: Callable[[], Sequence[Any]],
    as_truth: bool = False,
) -> Any:
    """The method's result. That it raises no error joins the circuit's obligations."""
    kept = copy(circuit.facts), copy(circuit.obligations), copy(circuit.number_types)
    try:
        with watching(circuit, *owners):
            return method(*arguments())
    except (Interrupted, TooLarge, MemoryError):
        raise
    except Exception:
        circuit.facts, circuit.obligations, circuit.number_types = kept
        circuit.misuse, circuit.was_read = None, True
    from reductions.instances.reading.running import read  # Most commands never need it.

    with watching(circuit, *owners):
        return read(circuit, method, arguments(), as_truth)
