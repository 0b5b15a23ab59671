"""Watch a user's code as it runs on unknowns, for what an unknown cannot refuse by itself.

Python tells an object nothing about ``is``, ``type``, a ``match`` on its form, an error that was
caught, or ``-=`` on a set that has other names. So a trace function stops at those
instructions, and looks at the variables that they read.
"""

import dis
import gc
import operator
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from traceback import walk_tb
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from reductions.instances.errors import UnknownValueError
from reductions.instances.logic.circuit import Circuit
from reductions.instances.logic.collections import Possible
from reductions.instances.logic.effects import names_in
from reductions.instances.logic.unknown import Unknown
from reductions.instances.origins import LIBRARIES, OURS, is_built_in

_PRYING = (type, id, callable, hasattr, getattr, vars, dir, operator.is_, operator.is_not)
_PRYING_NAMES = {function.__name__ for function in _PRYING}
_VARIABLE_LOADS = ("LOAD_FAST", "LOAD_DEREF", "LOAD_CLOSURE", "LOAD_GLOBAL", "LOAD_NAME")
_LOGIC = f"{Path(__file__).parent}/"
_IDENTITY, _NONE, _IN_PLACE = "identity", "none", "in place"


class _Stop(NamedTuple):
    kind: str
    names: tuple[str, ...]
    """The variables that the operands are made from. If there are none, any may be."""


class _Plan(NamedTuple):
    stops: dict[int, _Stop]
    catches: bool


@contextmanager
def watching(circuit: Circuit, *owners: type) -> Iterator[None]:
    """Run the methods of these classes on the circuit's unknowns. Raises any refusal at the end."""
    watcher = _Watcher(circuit, [kind for kind in owners if not is_built_in(kind)])
    before, was_watched = sys.gettrace(), circuit.watched
    circuit.watched = was_watched or bool(watcher.owners)
    if watcher.owners:
        sys._getframe().f_trace_opcodes = True  # Python 3.12 reports no instruction otherwise.
        sys.settrace(watcher.enter)
    try:
        yield
    except Exception:
        if circuit.misuse:
            raise circuit.misuse from None
        raise
    finally:
        if watcher.owners:
            sys.settrace(before)
        circuit.watched = was_watched
    if error := circuit.misuse or watcher.caught:
        raise error


class _Watcher:
    def __init__(self, circuit: Circuit, owners: list[type]) -> None:
        self._circuit, self.owners = circuit, owners
        self._plans: dict[int, tuple[CodeType, _Plan | None]] = {}
        self.caught: UnknownValueError | None = None

    def enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        try:
            plan = self._plans[id(frame.f_code)][1]
        except KeyError:
            plan = self._plan_for(frame)
            self._plans[id(frame.f_code)] = frame.f_code, plan
        if plan is None:
            return None
        frame.f_trace = self._step
        frame.f_trace_lines, frame.f_trace_opcodes = False, bool(plan.stops)
        return self._step

    def _plan_for(self, frame: FrameType) -> _Plan | None:
        code, package = frame.f_code, str(frame.f_globals.get("__name__")).partition(".")[0]
        plugged = any(kind.__module__.partition(".")[0] == package for kind in self.owners)
        if code.co_filename.startswith(OURS if plugged else OURS + LIBRARIES):
            return None
        named = ((name, frame.f_globals.get(name)) for name in code.co_names)
        aliases = frozenset(name for name, found in named if any(found is x for x in _PRYING))
        plan = _plan(code, aliases)
        return plan if plan.stops or plan.catches else None

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        plan = self._plans[id(frame.f_code)][1]
        assert plan
        if event == "exception" and plan.catches:
            self._note(argument[1], argument[2])
        elif event == "opcode" and (stop := plan.stops.get(frame.f_lasti)):
            self._inspect(stop, frame)
        return self._step

    def _note(self, error: BaseException, traceback: Any) -> None:
        """An error that the checker might not meet. It matters only if the run goes on."""
        files = (frame.f_code.co_filename for frame, _ in walk_tb(traceback))
        if isinstance(error, TypeError | AttributeError) or any(
            x.startswith(_LOGIC) for x in files
        ):
            message = f"a {type(error).__name__} that an unknown value may have caused was caught"
            self.caught = self.caught or UnknownValueError(message).with_traceback(traceback)

    def _inspect(self, stop: _Stop, frame: FrameType) -> None:
        circuit, local = self._circuit, frame.f_locals
        if stop.kind == _NONE and not circuit.has_none:
            return
        values = [local.get(name, frame.f_globals.get(name)) for name in stop.names or local]
        if stop.kind == _IN_PLACE:
            if type(values[0]) in (set, Possible) and _holds_an_unknown(values):
                circuit.refuse("an unknown set cannot be changed in place; write a = a - b")
        elif _holds_an_unknown(values):
            circuit.refuse(
                "an unknown value cannot be tested with is, type, hasattr or match; use == or apply"
            )


@lru_cache(maxsize=4096)
def _plan(code: CodeType, aliases: frozenset[str]) -> _Plan:
    instructions = list(dis.get_instructions(code))
    stops = {}
    for place, step in enumerate(instructions):
        operation, name = step.opname, step.argval if isinstance(step.argval, str) else None
        is_global, is_attribute = (
            operation == "LOAD_GLOBAL",
            operation in ("LOAD_ATTR", "LOAD_METHOD"),
        )
        kind, span = None, step
        if operation in ("IS_OP", "MATCH_SEQUENCE", "MATCH_MAPPING") or operation.endswith("_NONE"):
            before = instructions[place - 1]
            is_none = before.opname == "LOAD_CONST" and before.argval is None
            kind = _NONE if is_none or operation.endswith("_NONE") else _IDENTITY
        elif (is_global and name in aliases) or (
            name in _PRYING_NAMES and (is_global or (is_attribute and name in ("is_", "is_not")))
        ):
            kind, span = _IDENTITY, _call_around(step, instructions[place:])
        elif operation == "BINARY_OP" and step.argrepr in ("-=", "&=", "|=", "^="):
            kind = _IN_PLACE
        if kind:
            names = _read_within(span, instructions)
            stops[step.offset] = _Stop(kind, () if names == (name,) else names)
    # An instruction with a long argument is announced at its prefix.
    for prefix in reversed(instructions):
        if prefix.opname == "EXTENDED_ARG" and prefix.offset + 2 in stops:
            stops[prefix.offset] = stops[prefix.offset + 2]
    return _Plan(stops, any(step.opname == "PUSH_EXC_INFO" for step in instructions))


def _call_around(load: dis.Instruction, later: list[dis.Instruction]) -> dis.Instruction:
    return next((x for x in later if x.opname.startswith("CALL") and _within(load, x)), load)


def _read_within(span: dis.Instruction, instructions: list[dis.Instruction]) -> tuple[str, ...]:
    loads = (
        x.argval for x in instructions if x.opname.startswith(_VARIABLE_LOADS) and _within(x, span)
    )
    return tuple(name for x in loads for name in (x if isinstance(x, tuple) else [x]))


def _within(inner: dis.Instruction, outer: dis.Instruction) -> bool:
    a: Any = inner.positions
    b: Any = outer.positions
    if None in a or None in b:
        return True
    starts_after = (a.lineno, a.col_offset) >= (b.lineno, b.col_offset)
    return starts_after and (a.end_lineno, a.end_col_offset) <= (b.end_lineno, b.end_col_offset)


def _holds_an_unknown(values: Iterable[Any]) -> bool:
    seen, waiting = set(), list(values)
    while waiting:
        value = waiting.pop()
        kind = type(value)
        if issubclass(kind, Unknown):
            return True
        if id(value) not in seen and not issubclass(kind, type | ModuleType | CodeType):
            seen.add(id(value))
            if kind is FunctionType:
                waiting += [*(value.__closure__ or ()), value.__defaults__]
                waiting += map(value.__globals__.get, names_in(value.__code__))
            else:
                waiting += gc.get_referents(value)
    return False
