"""The obligations of a reduction, and of one that follows another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reductions.catalog.reduction import Reduction
from reductions.extraction.problems import ProblemReader, degree_in
from reductions.extraction.values import Record, Unread
from reductions.first_order.terms import Expr, all_of
from reductions.instances.fields.numbers import Integer
from reductions.instances.problem import Problem, is_case_of, layout, restore_definition
from reductions.theorems.obligations import Candidate, Obligation, Part, Reading, Tick
from reductions.theorems.theorem import Obstacle

_BUILDING = {
    "errors": ("construction", "The construction raises no error."),
    "validity": ("target", "What it builds is a valid instance of {target}."),
    "size": ("size", "Its size is bounded by a polynomial of degree {degree} in the source's."),
}


@dataclass
class Direction:
    name: str
    given: Candidate
    mapped: Any
    works: Expr


@dataclass
class Statement:
    reading: Reading
    image: Any
    degree: int
    directions: list[Direction]


def statement_of(reduction: Reduction, tick: Tick, may_guess: bool = True) -> Statement:
    reading = Reading.of(reduction.source, reduction.accepts, tick)
    reading.reader.may_guess = may_guess
    with reading.reading():
        image, degree = _constructed(reading, reduction)
        sides = reading.instance, image
        directions = [
            _direction(reading, reduction, "forward", *sides),
            _direction(reading, reduction, "backward", *sides[::-1]),
        ]
    return Statement(reading, image, degree, directions)


def handover(before: Reduction, wanted: type[Problem], tick: Tick) -> Reading | None:
    """That what a step builds is an instance of the wanted problem, with any default of its."""
    kinds, name = layout(wanted).kinds, wanted.problem_name
    fixed = {x: y.fixed for x, y in kinds.items() if isinstance(y, Integer) and y.fixed is not None}
    if not is_case_of(before.target, wanted):
        raise Obstacle(f"{before.target.problem_name} changes the question of {name}")
    if before.target is wanted and not fixed:
        return None

    def fits(reader: ProblemReader, image: Record) -> Expr:
        if image.kind is not wanted:
            reader.build(wanted, [image.fields[field] for field in kinds], {})
        return all_of(reader.is_equal(image.fields[x], value) for x, value in fixed.items())

    defaults = "".join(f", with {x} = {value}" for x, value in fixed.items())
    words = f"What {before.name} gives is a valid instance of {name}{defaults}."
    return _of_the_image(before, tick, fits, words, f"{before.name} may not give {name}{defaults}")


def parameter_after(step: Reduction, given: int | None, tick: Tick) -> int | None:
    """The target's k, if the source's alone fixes it. It is None if that is not known."""
    if not (name := layout(step.target).parameter):
        return None
    reading = Reading.of(step.source, step.accepts, tick)
    if given is not None and (own := layout(step.source).parameter):
        reading.instance.fields[own] = given
    with reading.reading():
        k = reading.reader.each(lambda x: x.fields[name], _constructed(reading, step)[0])
    return k if type(k) is int else None


def link_between(before: Reduction, after: Reduction, tick: Tick) -> Reading:
    """That what one step builds meets the next one's precondition."""
    return _of_the_image(
        before,
        tick,
        lambda reader, image: reader.call(after.accepts, [image]),
        f"What {before.name} builds meets the precondition of {after.name}.",
        "The precondition may not be met",
    )


def _of_the_image(
    before: Reduction,
    tick: Tick,
    test: Callable[[ProblemReader, Record], Any],
    words: str,
    fault: str,
) -> Reading:
    reading = Reading.of(before.source, before.accepts, tick)
    reader = reading.reader
    with reading.reading():
        image, _ = _constructed(reading, before)
        reading.obligations.clear()  # They are the earlier step's own.
        passes = reader.truth(reader.each(lambda x: test(reader, x), image))
    reading.owe("link", words, reading.domain + reading.taken_facts())
    reading.obligations[-1].parts.append(Part(passes, fault))
    return reading


def _constructed(reading: Reading, reduction: Reduction) -> tuple[Any, int]:
    reader, target = reading.reader, reduction.target
    restore_definition(target)

    def as_declared(image: Any) -> Any:
        if type(image) is not Record or not issubclass(image.kind, target):
            raise Unread(f"construct may not return an instance of {target.__name__}")
        fields = [image.fields[name] for name in layout(target).kinds]
        return image if image.kind is target else reader.build(target, fields, {})

    reader.is_constructing, reader.degree = True, 0
    image = reader.each(as_declared, reader.call(reduction.construct, [reading.instance]))
    reader.is_constructing = False
    degree = int(max(degree_in(image), reader.degree))
    reading.domain += reading.taken_facts()
    checks, reader.checks = reader.checks, []
    for topic, (name, words) in _BUILDING.items():
        words = words.format(target=target.problem_name, degree=degree)
        reading.owe(name, words, reading.domain, [x for x in checks if x.topic == topic])
    return image, degree


def _direction(
    reading: Reading, reduction: Reduction, name: str, start: Any, end: Any
) -> Direction:
    reader = reading.reader
    origin, goal = ("source", "target")[:: 1 if name == "forward" else -1]
    verifier = f"{origin}-verifier", f"The {origin}'s verifier raises no error."
    given = reading.candidate(start, origin, *verifier)
    premises = reading.domain + given.fits
    reading.owe(*verifier, premises)
    found = reader.call(getattr(reduction, name), [reading.instance, reading.own_copy(given.value)])
    mapped = reader.each(lambda x: reading.run(reading.run(end, "witness"), "clean", x), found)
    mapped = reader.snapshot(mapped)
    works = reading.verdict(end, mapped)
    premises = [*premises, given.passes, *reading.taken_facts()]
    words = f"On any witness of the {origin}, {name} raises no error and gives a candidate"
    reading.owe(f"{name}-runs", f"{words} of the right shape.", premises)
    words = f"That candidate is a witness of the {goal}."
    fault = f"The {name} map may give something that the {goal}'s verifier rejects"
    reading.obligations.append(Obligation(name, words, premises, [Part(works, fault)], origin))
    return Direction(name, given, mapped, works)
