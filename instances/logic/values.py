"""Unknown truth values and linear sums. Each folds to a plain bool or number when it can."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, lcm
from numbers import Real
from operator import index
from typing import Any

from instances.errors import InvalidInstance
from instances.logic.circuit import Circuit
from instances.logic.unknown import Unknown, Valuation


class Arithmetic(Unknown):
    """An unknown that can be added, multiplied and compared."""

    __slots__ = ()

    def linear(self) -> "Sum":
        raise NotImplementedError

    def __add__(self, other: Any) -> Any:
        return add_up((self, other))

    def __sub__(self, other: Any) -> Any:
        return add_up((self, -other))

    def __rsub__(self, other: Any) -> Any:
        return add_up((-self, other))

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return self - 2 * (self < 0) * self

    def __mul__(self, other: Any) -> Any:
        own, circuit = self.linear(), self.circuit
        if isinstance(other, Arithmetic):
            theirs = other.linear()
            products = (
                a * b * (Bit(circuit, x) & Bit(circuit, y))
                for x, a in own.coefficients.items()
                for y, b in theirs.coefficients.items()
            )
            rest = (own.constant * theirs, theirs.constant * (own - own.constant))
            return add_up((*products, *rest))
        if isinstance(other, float) and not other.is_integer() and type(self) is not Bit:
            self.refuse("multiplied by a float, which rounds", "use a Fraction")
        factor = exact(other)
        if not factor:
            return 0
        scaled = {node: c * factor for node, c in own.coefficients.items()}
        return Sum(circuit, scaled, own.constant * factor)

    __radd__ = __add__
    __rmul__ = __mul__

    def __ge__(self, other: Any) -> "Truth":
        return _non_negative(self - other)

    def __le__(self, other: Any) -> "Truth":
        return _non_negative(other - self)

    def __gt__(self, other: Any) -> "Truth":
        return not_(self <= other)

    def __lt__(self, other: Any) -> "Truth":
        return not_(self >= other)

    def __eq__(self, other: Any) -> "Truth":  # type: ignore[override]
        return all_of((self >= other, self <= other))

    def __ne__(self, other: Any) -> "Truth":  # type: ignore[override]
        return not_(self == other)

    __hash__ = Unknown.__hash__


class Bit(Arithmetic):
    """An unknown truth value. In a sum it counts as 0 or 1."""

    __slots__ = ("literal",)

    def __init__(self, circuit: Circuit, literal: int) -> None:
        self.circuit = circuit
        self.literal = literal

    @classmethod
    def fresh(cls, circuit: Circuit) -> "Bit":
        return cls(circuit, circuit.unknown())

    def linear(self) -> "Sum":
        if self.literal > 0:
            return Sum(self.circuit, {self.literal: 1}, 0)
        return Sum(self.circuit, {-self.literal: -1}, 1)

    def substitute(self, valuation: Valuation) -> bool:
        return valuation.holds(self.literal)

    def __and__(self, other: "Truth") -> "Truth":
        return all_of((self, other))

    def __or__(self, other: "Truth") -> "Truth":
        return any_of((self, other))

    def __xor__(self, other: "Truth") -> "Truth":
        return (self | other) & not_(self & other)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def __eq__(self, other: Any) -> "Truth":  # type: ignore[override]
        if isinstance(other, Bit | bool):
            return implies(self, other) & implies(other, self)
        return super().__eq__(other)

    def __ne__(self, other: Any) -> "Truth":  # type: ignore[override]
        return self ^ other if isinstance(other, Bit | bool) else super().__ne__(other)

    __hash__ = Unknown.__hash__


class Sum(Arithmetic):
    """A constant plus a weighted sum of unknown bits, in exact arithmetic."""

    __slots__ = ("coefficients", "constant")

    def __init__(self, circuit: Circuit, coefficients: dict[int, Any], constant: Any) -> None:
        self.circuit = circuit
        self.coefficients = coefficients
        self.constant = constant

    def linear(self) -> "Sum":
        return self

    def highest(self) -> Any:
        """A value that the sum cannot exceed."""
        return self.constant + sum(c for c in self.coefficients.values() if c > 0)

    def substitute(self, valuation: Valuation) -> Any:
        terms = self.coefficients.items()
        return self.constant + sum(c for node, c in terms if valuation.holds(node))


Truth = bool | Bit


def not_(truth: Truth) -> Truth:
    """Negation, for known and unknown values alike."""
    if type(truth) is Bit:
        return Bit(truth.circuit, -truth.literal)
    return not truth


def implies(premise: Truth, conclusion: Truth) -> Truth:
    """True unless the premise holds and the conclusion does not."""
    return not_(premise) | conclusion


def all_of(truths: Iterable[Truth]) -> Truth:
    """Like ``all``, for known and unknown values alike."""
    unknown = []
    for truth in truths:
        if truth is not True:
            if type(truth) is Bit:
                unknown.append(truth)
            elif not truth:
                return False
    return _gate(unknown, 1) if unknown else True


def any_of(truths: Iterable[Truth]) -> Truth:
    """Like ``any``, for known and unknown values alike."""
    unknown = []
    for truth in truths:
        if truth is not False:
            if type(truth) is Bit:
                unknown.append(truth)
            elif truth:
                return True
    return _gate(unknown, -1) if unknown else False


def add_up(amounts: Iterable[Any]) -> Any:
    """Like ``sum``, in time linear in the number of unknown terms."""
    constant: Any = 0
    coefficients: dict[int, Any] = {}
    for amount in amounts:
        if isinstance(amount, Arithmetic):
            part = amount.linear()
            constant += part.constant
            for node, c in part.coefficients.items():
                coefficients[node] = coefficients.get(node, 0) + c
        else:
            constant += amount if type(amount) is int else exact(amount)
    if coefficients and (kept := {node: c for node, c in coefficients.items() if c}):
        return Sum(part.circuit, kept, constant)
    return constant


def require(
    condition: Truth, message: str, error: Callable[[str], Exception] = InvalidInstance
) -> None:
    """Raise unless the condition holds. An unknown condition becomes something to prove."""
    if type(condition) is Bit:
        condition.circuit.obligations.append(condition)
    elif not condition:
        raise error(message)


def _gate(bits: list[Bit], sign: int) -> Truth:
    """The conjunction of the bits; with sign -1, their disjunction by De Morgan's law."""
    circuit = bits[0].circuit
    literal = circuit.conjunction([sign * bit.literal for bit in bits])
    return literal == (sign > 0) if type(literal) is bool else Bit(circuit, sign * literal)


def _non_negative(amount: Any) -> Truth:
    if not isinstance(amount, Sum):
        return bool(amount >= 0)
    scale = lcm(*(c.denominator for c in amount.coefficients.values()))
    whole = {node: int(c * scale) for node, c in amount.coefficients.items()}
    literal = amount.circuit.at_least(whole, ceil(-amount.constant * scale))
    return literal if type(literal) is bool else Bit(amount.circuit, literal)


def exact(number: Any) -> int | Fraction:
    if hasattr(number, "__index__"):
        return index(number)
    if isinstance(number, Real):
        return Fraction(number)  # type: ignore[call-overload,no-any-return]
    raise TypeError(f"expected a number, got {number!r}")
