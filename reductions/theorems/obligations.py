"""What must be shown about a claim, read from its code. No solver is involved."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from linecache import getline
from typing import Any, NamedTuple

from reductions.extraction.containers import kind_of
from reductions.extraction.machine import Check, Ended, Line
from reductions.extraction.objects import source_of
from reductions.extraction.problems import ProblemReader
from reductions.extraction.unknowns import Secret
from reductions.extraction.values import Items, Record, Unread
from reductions.first_order.contexts import Context
from reductions.first_order.terms import Expr
from reductions.first_order.theory import Theory
from reductions.instances.problem import Problem, restore_definition
from reductions.theorems.theorem import Obstacle

Tick = Callable[[float], None]


class Part(NamedTuple):
    goal: Expr
    fault: str
    """What may be wrong if it cannot be shown."""


@dataclass
class Obligation:
    name: str
    words: str
    premises: list[Expr]
    parts: list[Part]
    about: str | None = None
    """The label of the candidate that it speaks of, if any."""


@dataclass
class Candidate:
    """An arbitrary candidate witness for an instance."""

    instance: Any
    label: str
    value: Any
    fits: list[Expr]
    passes: Expr


def _place(line: Line | None) -> str:
    return f"{line[0]}, line {line[1]} ({getline(*line).strip()})" if line else "the definition"


@dataclass
class Reading:
    """An arbitrary instance of a problem, and the obligations so far."""

    reader: ProblemReader
    instance: Record = field(init=False)
    domain: list[Expr] = field(default_factory=list)
    """The instance is valid, and meets the precondition."""
    obligations: list[Obligation] = field(default_factory=list)
    about: str | None = None

    @classmethod
    def of(cls, problem: type[Problem], accepts: Any, tick: Tick) -> "Reading":
        reading = cls(ProblemReader(Theory(tick), tick))
        reader = reading.reader
        restore_definition(problem)
        with reading.reading():
            reading.instance = reader.unknown_instance(problem)
            reading.domain += reading.taken_facts()
            reader.call(reader.attribute(reading.instance, "validate"), [])
            checks, reader.checks = reader.checks, []
            for check in checks:
                if check.is_stated and _states_plainly(problem.validate):
                    reading.domain.append(check.claim)
                else:
                    reading.owe("precondition", _PRECONDITION, reading.domain, [check])
            accepted = reader.truth(reader.call(accepts, [reading.instance]))
            reading.domain += reading.taken_facts()
            reading.owe("precondition", _PRECONDITION, reading.domain)
            reading.domain.append(accepted)
        return reading

    @contextmanager
    def reading(self) -> Iterator[None]:
        reader = self.reader
        try:
            yield
        except Unread as error:
            raise Obstacle(f"In {_place(reader.line)}: {error}") from None
        except RecursionError:
            raise Obstacle(f"In {_place(reader.line)}: the code is nested too deeply") from None
        except Ended:
            raise Obstacle(
                _part(reader.checks[-1]).fault if reader.checks else "No instance fits"
            ) from None

    def taken_facts(self) -> list[Expr]:
        facts, self.reader.facts = self.reader.facts, []
        return facts

    def owe(self, name: str, words: str, premises: Sequence[Expr], checks: Any = None) -> None:
        """By default, the checks that the reader has gathered."""
        if checks is None:
            checks, self.reader.checks = self.reader.checks, []
        parts = {x.goal: x for x in map(_part, reversed(checks)) if x.goal is not True}
        self.obligations.append(
            Obligation(name, words, [*premises], [*parts.values()][::-1], self.about)
        )

    def run(self, owner: Any, method: str, *arguments: Any) -> Any:
        """On each form that the owner may have."""
        reader = self.reader
        return reader.each(lambda x: reader.call(reader.attribute(x, method), arguments), owner)

    def candidate(self, instance: Any, label: str, name: str, words: str) -> Candidate:
        """Any fault in making its shape is owed under this name."""
        reader, self.about = self.reader, label
        shape = self.run(instance, "witness")
        # Where the shape is at fault, what is assumed of its members may be contradictory.
        self.domain += self.taken_facts()
        self.owe(name, words, self.domain)
        value = self.run(shape, "unknown", Secret(label, (label,)))
        value = reader.snapshot(value)
        passes = self.verdict(instance, value)
        return Candidate(instance, label, value, self.taken_facts(), passes)

    def verdict(self, instance: Any, witness: Any) -> Expr:
        return self.as_verdict(self.run(instance, "verify", self.own_copy(witness)))

    def as_verdict(self, returned: Any) -> Expr:
        def as_truth(one: Any) -> Expr:
            if kind_of(one) is not bool:
                self.reader.insist(
                    self.reader.contains((0, 1), one), "it may return no truth value"
                )
            return self.reader.truth(one)

        return self.reader.each(as_truth, returned)

    def own_copy(self, value: Any) -> Any:
        """A witness that the code may change."""

        def copied(one: Any) -> Any:
            if type(one) is tuple:
                return tuple(map(self.own_copy, one))
            if type(one) is Items and one.kind in (list, set, dict):
                return self.reader.new(one.kind, one.nodes, one.is_distinct)
            return one

        return self.reader.each(copied, value)


_PRECONDITION = "The precondition raises no error."


def _part(check: Check) -> Part:
    return Part(Context().simplified(check.claim), f"In {_place(check.line)}: {check.fault}")


def _states_plainly(validate: Any) -> bool:
    """Whether every requirement that is read in it is one that Python would reach."""
    node = source_of(validate)
    loops = [x for x in ast.walk(node) if isinstance(x, ast.For | ast.While)]
    leaves = any(isinstance(x, ast.Return | ast.Break) for loop in loops for x in ast.walk(loop))
    inline = [x for x in ast.walk(node) if isinstance(x, ast.GeneratorExp | ast.BoolOp)]
    return not leaves and not any("require" in ast.unparse(x) for x in inline)
