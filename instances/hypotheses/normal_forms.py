"""Clauses, terms, and their conjunctions and disjunctions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from random import Random
from typing import Any, ClassVar, Generic, Self, TypeVar

from instances.errors import NotAWitness
from instances.hypotheses.base import Hypothesis, name_of
from instances.logic import Truth, require
from instances.logic.circuit import Circuit
from instances.logic.unknown import Valuation
from instances.logic.values import Bit
from instances.logic.words import Word, ones
from instances.sample import Sample
from instances.shapes import Shape, expect, fits


@dataclass(slots=True, unsafe_hash=True)
class Literals(Hypothesis):
    """Bit i of ``positive`` stands for the literal x(i+1), and of ``negated`` for its negation."""

    positive: Any = 0
    negated: Any = 0

    connective: ClassVar[str]
    when_empty: ClassVar[str]

    @classmethod
    def of(cls, literals: Iterable[int]) -> Self:
        """From DIMACS literals: 3 is x3, the third coordinate, and -3 its negation."""
        distinct = set(literals)
        return cls(
            sum(1 << x - 1 for x in distinct if x > 0), sum(1 << ~x for x in distinct if x < 0)
        )

    @property
    def literals(self) -> list[int]:
        """As DIMACS literals."""
        signed = [place + 1 for place in ones(self.positive)] + [~i for i in ones(self.negated)]
        return sorted(signed, key=abs)

    def formula(self, names: Sequence[str] | None = None) -> str:
        words = ["¬" * (x < 0) + name_of(abs(x) - 1, names) for x in self.literals]
        return self.connective.join(words) or self.when_empty

    def substitute(self, valuation: Valuation) -> Self:
        return type(self)(valuation(self.positive), valuation(self.negated))


class Clause(Literals):
    """A disjunction of literals. The empty clause is false."""

    __slots__ = ()
    connective, when_empty = " ∨ ", "false"

    def value(self, point: Any) -> Truth:
        return (self.positive & point != 0) | (self.negated & ~point != 0)  # type: ignore[no-any-return]


class Term(Literals):
    """A conjunction of literals, also called a monomial. The empty term is true."""

    __slots__ = ()
    connective, when_empty = " ∧ ", "true"

    def value(self, point: Any) -> Truth:
        return (self.positive & ~point == 0) & (self.negated & point == 0)  # type: ignore[no-any-return]


Part = TypeVar("Part", Clause, Term)


@dataclass(slots=True, unsafe_hash=True)
class NormalForm(Hypothesis, Generic[Part]):
    parts: Sequence[Part]

    connective: ClassVar[str]
    when_empty: ClassVar[str]

    def __post_init__(self) -> None:
        self.parts = tuple(self.parts)

    def formula(self, names: Sequence[str] | None = None) -> str:
        return self.connective.join(f"({p.formula(names)})" for p in self.parts) or self.when_empty

    def substitute(self, valuation: Valuation) -> Self:
        return type(self)(valuation(self.parts))


class Cnf(NormalForm[Clause]):
    """A conjunction of clauses.

    >>> print(Cnf([Clause.of([1, -2]), Clause.of([3])]))
    (x1 ∨ ¬x2) ∧ (x3)
    """

    __slots__ = ()
    connective, when_empty = " ∧ ", "true"

    @property
    def clauses(self) -> Sequence[Clause]:
        return self.parts

    def value(self, point: Any) -> Truth:
        result: Truth = True
        for clause in self.parts:
            if (result := result & clause.value(point)) is False:
                break
        return result


class Dnf(NormalForm[Term]):
    """A disjunction of terms."""

    __slots__ = ()
    connective, when_empty = " ∨ ", "false"

    @property
    def terms(self) -> Sequence[Term]:
        return self.parts

    def value(self, point: Any) -> Truth:
        result: Truth = False
        for term in self.parts:
            if (result := result | term.value(point)) is True:
                break
        return result


@dataclass
class _EitherConstant(Hypothesis):
    """An unknown formula over no variables, where no part can stand for a missing one."""

    is_first: Bit
    first: Hypothesis
    second: Hypothesis

    def value(self, point: Any) -> Truth:
        return self.is_first == self.first.value(point)

    def substitute(self, valuation: Valuation) -> Hypothesis:
        return self.first if valuation(self.is_first) else self.second


class UnknownForm(Hypothesis):
    """Any formula of at most k parts. It is padded to k, so its parts must not be read."""

    def __init__(self, circuit: Circuit, padded: Any) -> None:
        self._circuit, self.padded = circuit, padded

    def value(self, point: Any) -> Truth:
        return self.padded.value(point)  # type: ignore[no-any-return]

    @property
    def parts(self) -> Any:
        Bit.fresh(self._circuit).refuse(
            "read as clauses or terms",
            "call the hypothesis on points, or take Together(Monomials(sample), ...) as the shape",
        )

    clauses = terms = parts

    def substitute(self, valuation: Valuation) -> Any:
        return valuation(self.padded)


class NormalForms(Shape):
    """Formulas over a sample's coordinates with at most k parts."""

    form: ClassVar[type[Cnf] | type[Dnf]]
    part: ClassVar[Any]

    def __init__(self, sample: Sample, k: int) -> None:
        self._sample, self._width, self._k = sample, sample.dimension, k

    def clean(self, witness: Any) -> Any:
        if type(witness) is not self.form:
            expect(witness, self.form, f"a {self.form.__name__}")
        if len(witness.parts) > self._k:
            raise NotAWitness(f"it has {len(witness.parts)} parts, more than {self._k}")
        used = 0
        for part in witness.parts:
            if type(part) is not self.part:
                expect(part, self.part, f"a {self.part.__name__}")
            used |= part.positive | part.negated
        require(used >> self._width == 0, "it uses a variable that the sample lacks", NotAWitness)
        return self.form(witness.parts)

    def unknown(self, circuit: Circuit) -> Any:
        """A part that holds x and ¬x stands for a missing one."""
        if self._k and not self._width:
            constants = self.form([]), self.form([self.part()])
            return UnknownForm(circuit, _EitherConstant(Bit.fresh(circuit), *constants))
        return UnknownForm(circuit, self._with_parts(self._k, circuit))

    def exact_unknowns(self) -> list[Callable[[Circuit], Any]]:
        return [partial(self._with_parts, parts) for parts in range(self._k, -1, -1)]

    def _with_parts(self, parts: int, circuit: Circuit) -> Any:
        words = (Word.fresh(circuit, self._width) for _ in range(2 * parts))
        return self.form([self.part(word, next(words)) for word in words])

    def members(self, limit: int) -> Iterator[Any] | None:
        if not fits(4, self._width * self._k + 1, 3 * limit):
            return None
        masks = range(1 << self._width if self._k else 0)
        parts = [self.part(positive, negated) for negated in masks for positive in masks]
        sizes = range(self._k + 1) if self._width else range(min(self._k, 4) + 1)
        return (self.form(chosen) for size in sizes for chosen in product(parts, repeat=size))

    def nearby(self, witness: Any, rng: Random) -> Any:
        parts, move = list(witness.parts), rng.random()
        flip = 1 << rng.randrange(self._width)
        if move < 0.15 or not parts:
            parts.append(self.part(rng.getrandbits(self._width), rng.getrandbits(self._width)))
        place = rng.randrange(len(parts))
        old = parts[place]
        if move < 0.25:
            rng.shuffle(parts)
        elif move < 0.3:
            del parts[place]
        elif move < 0.45:
            # A negated literal often stands in for a whole run of positive ones.
            parts[place] = self.part(old.positive & rng.getrandbits(self._width) & ~flip, flip)
        elif move < 0.8:
            parts[place] = self.part(old.positive ^ flip, old.negated)
        else:
            parts[place] = self.part(old.positive, old.negated ^ flip)
        return self.form(parts[: self._k])

    def text(self, witness: Hypothesis) -> str:
        return witness.formula(self._sample.names)

    def to_json(self, witness: Any) -> Any:
        return [part.literals for part in witness.parts]

    def from_json(self, data: Any) -> Any:
        in_range = all(0 < abs(x) <= self._width for literals in data for x in literals)
        require(in_range, "it uses a variable that the sample lacks", NotAWitness)
        return self.clean(self.form([self.part.of(literals) for literals in data]))


class Cnfs(NormalForms):
    """Conjunctions of at most k clauses."""

    form, part = Cnf, Clause


class Dnfs(NormalForms):
    """Disjunctions of at most k terms."""

    form, part = Dnf, Term


class Monomials(Shape):
    """Single terms over a sample's coordinates. One that holds x and ¬x is always false."""

    def __init__(self, sample: Sample) -> None:
        self._sample, self._formulas = sample, Dnfs(sample, 1)

    def clean(self, witness: Any) -> Any:
        return self._formulas.clean(Dnf([witness])).terms[0]

    def unknown(self, circuit: Circuit) -> Any:
        return self._formulas.exact_unknowns()[0](circuit).terms[0]

    def members(self, limit: int) -> Iterator[Term] | None:
        formulas = self._formulas.members(limit)
        return None if formulas is None else (term for dnf in formulas for term in dnf.terms)

    def nearby(self, witness: Term, rng: Random) -> Any:
        return next(iter(self._formulas.nearby(Dnf([witness]), rng).terms), witness)

    def text(self, witness: Term) -> str:
        return witness.formula(self._sample.names)

    def to_json(self, witness: Term) -> Any:
        return witness.literals

    def from_json(self, data: Any) -> Any:
        return self._formulas.from_json([data]).terms[0]
