"""What all unknown values share: they refuse to steer Python, and a valuation makes them known."""

from collections.abc import Callable
from typing import Any, NoReturn

from instances.errors import UnknownValueError
from instances.logic.circuit import Circuit, Inequality


def _refusing(use: str, remedy: str) -> Any:
    def method(self: "Unknown", *_: object) -> NoReturn:
        self.refuse(use, remedy)

    return method


class Unknown:
    """A value that depends on unknown bits."""

    __slots__ = ("circuit",)
    circuit: Circuit

    def refuse(self, use: str, remedy: str) -> NoReturn:
        self.circuit.misuse = UnknownValueError(f"an unknown value cannot be {use}; {remedy}")
        raise self.circuit.misuse

    def substitute(self, valuation: "Valuation") -> Any:
        raise NotImplementedError

    __bool__ = _refusing(
        "used in if, and, or, not, all, any or a chained comparison",
        "use &, |, not_, implies, all_of, any_of or if_else",
    )
    __iter__ = _refusing("looped over", "use every, some, count, total, select or image")
    __contains__ = _refusing("searched with 'in'", "use has(collection, item)")
    __len__ = _refusing("measured with len", "use size(collection)")
    __index__ = _refusing("used as a Python integer", "use lookup(table, key) or compare it")
    __hash__ = _refusing("a key or a member of a set", "use lookup, has or adjacent")
    __invert__ = _refusing("negated with ~, which turns True into -2", "use not_")
    __eq__ = _refusing("compared as a whole", "compare its parts")
    __ne__ = __eq__


class Valuation:
    """A value for every unknown bit. Calling it on anything gives that thing's known form."""

    def __init__(self, circuit: Circuit, unknown_is_true: Callable[[int], bool]) -> None:
        self._circuit = circuit
        self._unknown_is_true = unknown_is_true
        self._values = [False]
        self.thresholds: dict[int, Any] = {}
        """The weights that a solver found for each unknown threshold function, by its id."""

    def holds(self, literal: int) -> bool:
        node, gates, values = abs(literal), self._circuit.gates, self._values
        if gates[node] is None:
            return self._unknown_is_true(node) == (literal > 0)
        for next_node in range(len(values), node + 1):
            gate = gates[next_node]
            if gate is None:
                values.append(self._unknown_is_true(next_node))
            elif isinstance(gate, Inequality):
                values.append(
                    sum(c for c, x in gate.terms if values[abs(x)] == (x > 0)) >= gate.bound
                )
            else:
                values.append(all(values[abs(x)] == (x > 0) for x in gate))
        return values[node] == (literal > 0)

    def __call__(self, value: Any) -> Any:
        if hasattr(value, "substitute"):
            return value.substitute(self)
        if type(value) is dict:
            return {key: self(item) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(self, value))
        return value
