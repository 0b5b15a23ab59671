"""The obligation that a reduction stays within its declared overhead: `Reduction.excess` is None.

The source's measures are read exactly, and the target's from above. A bound is tried first as an
inequality between polynomials, and then with the tactics for counting.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from inspect import signature
from typing import Any, NamedTuple

from reductions.catalog.reduction import Reduction
from reductions.extraction.concrete import RunWorld
from reductions.extraction.containers import kind_of
from reductions.extraction.equality import as_number
from reductions.extraction.models.measures import MEASURES, Float, divided
from reductions.extraction.problems import ProblemReader
from reductions.extraction.values import Record, Union, Unread
from reductions.first_order.families import leaves
from reductions.first_order.polynomials import expanded
from reductions.first_order.smtlib import script
from reductions.first_order.terms import (
    CALL,
    IF,
    PRODUCT,
    Expr,
    Term,
    add,
    all_of,
    any_of,
    at_most,
    conjuncts,
    implies,
    is_natural,
    is_number,
    ite,
    linear,
    not_,
    parts_of,
    restart_variables,
    times,
)
from reductions.first_order.theory import is_sum, summand_of
from reductions.instances.fields import Integer, NumberList, SimpleGraph
from reductions.instances.fields.kind import Kind
from reductions.instances.problem import Problem, layout, measures_of
from reductions.instances.reading.syntax import Site
from reductions.kernel import bounds
from reductions.theorems.comparing import Comparer
from reductions.theorems.obligations import Obligation, Part, Reading
from reductions.theorems.tactics import Oracle, Question, discharge
from reductions.theorems.theorem import Obstacle, Settled

NAME, WORDS = "overhead", "It stays within its declared overhead."


class Measure(NamedTuple):
    amount: Expr
    kind: Kind
    """Of the field that has it."""


class Limit(NamedTuple):
    """A declared bound on one of the target's measures."""

    name: str
    bound: Expr
    applies: Expr
    """No measure of the source is negative, and ``overhead`` gives this bound."""
    is_float: bool
    """The real bound may then be higher."""


@dataclass
class Overhead:
    """What was read of a reduction's overhead, to be compared and then proved."""

    claim: Reduction
    reading: Reading
    unread: str | None = "No proof was found in the work allowed"
    """Why it could not be read, if so."""
    source: dict[str, Measure] = field(default_factory=dict)
    target: dict[str, Measure] = field(default_factory=dict)
    limits: list[Limit] = field(default_factory=list)
    sites: set[Site] = field(default_factory=set)
    """The expressions that were read for it alone."""
    at_issue: str | None = None
    """The measure whose bound is being proved."""
    _owed: list[Obligation] = field(default_factory=list)

    def read(self, image: Any) -> None:
        """After the maps, whose obligations it leaves as they are."""
        reading = replace(self.reading, obligations=self._owed)
        reading.instance, reader = self.reading.instance, reading.reader
        earlier = set(reader.visits)
        try:
            with reading.reading():
                self._read(reader, image)
            reading.owe(NAME, WORDS)
            self.unread = None
        except Obstacle as obstacle:
            self.unread = str(obstacle)
        finally:
            self.sites = reader.visits.keys() - earlier

    def _read(self, reader: ProblemReader, image: Any) -> None:
        declared: Any = self.claim.declared_overhead
        if getattr(self.claim.overhead_for, "__func__", None) is not Reduction.overhead_for:
            raise Unread("it has its own overhead_for")
        if not callable(declared):
            raise Unread("overhead must be a function")
        self.source = _measures(reader, self.reading.instance, self.reading.instance.kind)
        self.target = _measures(reader, image, self.claim.target)
        names = signature(declared).parameters
        given = {name: _named(self.source, name, "takes").amount for name in names}
        are_sizes = all_of(
            at_most(0, x.amount) for x in self.source.values() if not is_natural(x.amount)
        )
        reader.division = divided
        with reader.inside((), are_sizes):
            reader.each(self._note_limits, reader.call(declared, [], given))
        reader.division = None

    def _note_limits(self, table: Any) -> None:
        reader = self.reading.reader
        if table is None:
            return
        if kind_of(table) is not dict:
            raise Unread("overhead must return a dict")
        for entry in leaves(reader.pairs(reader.held(table))):
            if entry.variables:
                raise Unread("the measures that overhead bounds must be known")
            with reader.inside((), entry.guard):
                reader.each_form(self._note_limit, entry.value)

    def _note_limit(self, entry: tuple[Any, Any]) -> None:
        name, bound = entry[0], as_number(entry[1])
        measure = _named(self.target, name, "gives")
        if is_float := type(bound) is Record and bound.kind is Float:
            if isinstance(measure.kind, Integer):
                raise Unread(f"{name} may be too large for a float to bound; divide with //")
            bound = bound.fields["least"]
        if not is_number(bound):
            raise Unread(f"the bound on {name} cannot be read as a number")
        self.limits.append(Limit(name, add(bound), self.reading.reader.path, is_float))

    def compare(self, runs: Comparer, image: Problem) -> None:
        if excess := runs.real(self.claim.excess, runs.instance, image):
            raise runs.failure(f"Its overhead is exceeded: {excess}")
        if self.unread:
            return
        given, found = measures_of(runs.instance), measures_of(image)
        are_sizes = min(given.values(), default=0) >= 0
        real = (runs.real(self.claim.overhead_for, given) if are_sizes else None) or {}

        def agrees(world: RunWorld) -> bool:
            def value(term: Expr) -> Any:
                return world.value(term, {})

            limits = [x for x in self.limits if are_sizes and value(x.applies)]
            return (
                all(value(x.amount) == given[name] for name, x in self.source.items())
                and all(value(self.target[x.name].amount) >= found[x.name] for x in limits)
                and {x.name for x in limits} == real.keys()
                and all(value(x.bound) <= real[x.name] for x in limits)
                and all(value(x.bound) == real[x.name] for x in limits if not x.is_float)
            )

        runs.insist("overhead", agrees)

    def settled(self, refutes: Oracle) -> Settled:
        """Raises `Obstacle` if a bound is not shown."""
        if self.unread:
            raise Obstacle(self.unread)
        theory, questions = self.reading.reader.theory, []
        for obligation in self._owed:
            questions += discharge(theory, obligation, refutes)
        questions += _Bounder(self, refutes).questions()
        uses = sorted({x.uses for x in questions} - {""})
        return Settled(NAME, WORDS, [x.script for x in questions], uses)


def _measures(reader: ProblemReader, instance: Any, problem: type[Problem]) -> dict[str, Measure]:
    """Those that can be read. As in `measures_of`, the last field to use a name has it."""
    found: dict[str, Measure] = {}
    for name, kind in layout(problem).kinds.items():
        if (model := MEASURES.get(type(kind).__name__)) is None:
            raise Unread(f"the measures of {name} cannot be read")
        value = reader.each(lambda x: x.fields[name], instance)  # noqa: B023
        pairs = reader.each(lambda x: reader.call(model, [kind, name, x]), value)  # noqa: B023
        if type(pairs) is Union:
            raise Unread(f"the measures of {name} cannot be read")
        found |= {measure: Measure(amount, kind) for measure, amount in pairs}
    return {name: x for name, x in found.items() if is_number(x.amount)}


def _named(measures: Mapping[str, Measure], name: Any, verb: str) -> Measure:
    if type(name) is not str or name not in measures:
        raise Unread(f"overhead {verb} {name}, not one of {list(measures)}")
    return measures[name]


class _Bounder:
    """Finds the questions that establish each limit. Its facts come from `kernel.bounds`."""

    def __init__(self, overhead: Overhead, refutes: Oracle) -> None:
        self._overhead, self._refutes = overhead, refutes
        self._theory = overhead.reading.reader.theory
        self._premises = self._theory.known
        self._sizes = [x.amount for x in overhead.source.values()]
        self._proved: list[Expr] = []
        self._by_products: dict[Term, bounds.Bound] = {}

    def questions(self) -> Iterator[Question]:
        restart_variables()
        limits = [x for x in self._overhead.limits if self._goal(x) is not True]
        plain = [x for x in limits if not self._is_bits(x)]
        if len(plain) > 1 and (together := self._by_polynomials(plain)):
            yield together
            limits = [x for x in limits if self._is_bits(x)]
        for limit in sorted(limits, key=lambda x: x.name == "edges"):
            self._overhead.at_issue = limit.name
            if self._is_bits(limit):
                yield from self._by_powers(limit)
            elif question := self._by_polynomials([limit]):
                yield question
            else:
                yield from self._by_counting(limit)
            self._proved.append(self._goal(limit))

    def _amount(self, limit: Limit) -> Expr:
        return self._overhead.target[limit.name].amount

    def _goal(self, limit: Limit, amount: Expr | None = None) -> Expr:
        amount = self._amount(limit) if amount is None else amount
        return implies(limit.applies, at_most(expanded(amount), expanded(limit.bound)))

    def _is_bits(self, limit: Limit) -> bool:
        kind = self._overhead.target[limit.name].kind
        return limit.name == "bits" and isinstance(kind, NumberList)

    def _bound(self, total: Term) -> bounds.Bound:
        if total not in self._by_products:
            self._by_products[total] = bounds.by_products(total, self._sizes)
        return self._by_products[total]

    def _product_bounds(self, *amounts: Expr) -> list[bounds.Bound]:
        """For each sum in the amounts, and in those bounds in turn."""
        totals, found = _sums_in(*amounts), []
        for total in totals:
            found.append(self._bound(total))
            totals += [x for x in _sums_in(*found[-1].ceilings) if x not in totals]
        return found

    def _asked(self, known: Sequence[Expr], goal: Expr) -> Question | None:
        """One question, without the premises that have quantifiers."""
        plain = (x for premise in self._premises for x in conjuncts(premise.truth))
        truths = [*(x for x in plain if not getattr(x, "height", 0)), *known, not_(goal)]
        text = script([x for x in dict.fromkeys(truths) if x is not True], False)
        return Question(text, "counting") if self._refutes(text, 0) else None

    def _by_polynomials(self, limits: Sequence[Limit]) -> Question | None:
        goals, known = [], []
        for limit in limits:
            known += [x.fact for x in self._product_bounds(self._amount(limit))]
            goal, kind = self._goal(limit), self._overhead.target[limit.name].kind
            if limit.name == "edges" and isinstance(kind, SimpleGraph):
                goal = any_of((goal, self._by_pairs(limit, kind, known)))
            goals.append(goal)
        return self._asked(known, all_of(goals))

    def _by_pairs(self, limit: Limit, kind: SimpleGraph, known: list[Expr]) -> Expr:
        """That the bound leaves room for every pair of vertices. Adds to what is known."""
        vertices = self._overhead.target.get("vertices")
        bound = expanded(limit.bound)
        if not vertices or vertices.kind is not kind or not _has_a_product(bound):
            return False
        found = self._product_bounds(vertices.amount)
        known += [*self._proved, *(x.fact for x in found)]
        known.append(bounds.more_pairs(vertices.amount, _replaced(vertices.amount, dict(found))))
        for declared in self._overhead.limits:
            if declared.name == "vertices":
                known.append(bounds.more_pairs(vertices.amount, declared.bound))
        pairs = times(vertices.amount, add(vertices.amount, -1))
        return at_most(pairs, times(bound, 1 if kind.directed else 2))

    def _by_counting(self, limit: Limit) -> list[Question]:
        """Sums that go clause by clause are compared term by term. The rest are bounded first."""
        amount, found = self._amount(limit), []
        for total in _sums_in(amount):
            if _goes_in_step(total) or not self._bound(total).ceilings:
                found.append(bounds.by_reasons(self._theory, total))
            else:
                found.append(self._bound(total))
        easier = self._goal(limit, _replaced(amount, dict(found)))
        questions = self._discharged(limit, easier)
        if easier is not (goal := self._goal(limit)):
            if not (link := self._asked([easier, *(x.fact for x in found)], goal)):
                return self._discharged(limit, goal)
            questions.append(link)
        return questions

    def _by_powers(self, limit: Limit) -> list[Question]:
        theory, bits = self._theory, self._amount(limit)
        lengths = [x for x in parts_of(limit.bound) if x in theory.bit_lengths]
        facts = list(bounds.powers_above(theory, bits, limit.bound, lengths))
        for total in _sums_in(*theory.with_facts([bits])):
            for length in lengths:
                facts += bounds.by_largest_term(
                    total, add(bounds.power_of_two(theory, length), -1), self._sizes
                )
        return self._discharged(limit, implies(all_of(facts), self._goal(limit)))

    def _discharged(self, limit: Limit, goal: Expr) -> list[Question]:
        part = Part(goal, f"The target's {limit.name} may exceed the bound")
        obligation = Obligation(NAME, WORDS, self._premises, [part])
        return discharge(self._theory, obligation, self._refutes)


def _sums_in(*amounts: Expr) -> list[Term]:
    return [x for x in parts_of(*amounts) if is_sum(x) and not x.free]


def _has_a_product(amount: Expr) -> bool:
    return any(x.op == PRODUCT for x in parts_of(amount))


def _goes_in_step(total: Term) -> bool:
    """Whether it has one variable, or speaks of the length of each of some things."""
    variables, *terms = summand_of(total)
    lengths = (x for x in parts_of(*terms) if x.op == CALL and x.data.is_size and x.free)
    return len(variables) == 1 or next(lengths, None) is not None


def _replaced(amount: Expr, ceilings: Mapping[Expr, list[Expr]]) -> Expr:
    """With the least of its ceilings in place of each sum that is added."""
    constant, parts = linear(amount)

    def changed(atom: Term) -> Expr:
        if atom.op == IF:
            return ite(atom.args[0], *(_replaced(arm, ceilings) for arm in atom.args[1:]))
        return reduce(lambda x, y: ite(at_most(x, y), x, y), ceilings.get(atom) or [atom])

    return add(constant, *(times(changed(x) if c > 0 else x, c) for x, c in parts.items()))
