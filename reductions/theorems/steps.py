"""Prove a `step` of a lemma or a reduction, for every instance and every value that it takes."""

import ast
from random import Random
from typing import Any, cast

from reductions.catalog.claim import Claim, Step
from reductions.extraction.containers import constant
from reductions.extraction.objects import Primitive, Scope, source_of
from reductions.extraction.reader import Reader
from reductions.extraction.sequences import some
from reductions.extraction.values import Item, Record, Unread
from reductions.first_order.terms import Expr, not_
from reductions.instances.problem import Problem
from reductions.solvers.budget import Budget
from reductions.theorems.establishing import settled
from reductions.theorems.guards import Comparison
from reductions.theorems.obligations import Candidate, Obligation, Part, Reading
from reductions.theorems.theorem import Theorem, scope_in_words

_LISTERS = (Claim.witnesses, Claim.some_witnesses)
_RUNS = "It raises no error."


class _Case:
    """What `Claim._case` holds."""


def establish_step(
    claim: Claim, over: type[Problem], step: Step, budget: Budget, seed: int
) -> Theorem:
    reading = Reading.of(over, claim.accepts, budget.spend)
    reader, premises, given = reading.reader, list[Expr](), None

    def assume(reader: Reader, condition: Any) -> None:
        if step.each and not given:
            raise Unread("assume cannot be read in a step that runs on each of several values")
        if reader.depth or not _assumes_plainly(step) or len(reader.calls) > 1:
            raise Unread("assume can be read only as a statement of the step itself, outside loops")
        truth = reader.truth(condition)
        premises.extend(reading.taken_facts())
        reading.owe("runs", _RUNS, premises)
        premises.append(reader.everywhere(truth))

    own = {name: constant(value) for name, value in vars(claim).items()}
    case = Record(_Case, {"instance": reading.instance})
    helpers = {"assume": Primitive(assume), "note": Primitive(lambda reader, **values: None)}
    owner = Record(type(claim), {**own, **helpers, "_case": case})

    def holds(*values: Any) -> Any:
        verdict = reader.call(step.check, [owner, reading.instance, *values])
        return reading.as_verdict(verdict)

    with reading.reading():
        given = _arbitrary_witness(reading, owner, step)
        premises += [*reading.domain, *reading.taken_facts(), *(given.fits if given else ())]
        reading.owe("runs", _RUNS, premises)
        if given:
            premises.append(given.passes)
            goal = holds(reading.own_copy(given.value))
        elif step.each:
            values = reader.contents(reading.run(owner, step.each, reading.instance), True)
            goal = not_(
                some(
                    reader.purely(lambda: reader.mapped(values, lambda x: (Item(holds(x)),))), not_
                )
            )
        else:
            goal = holds()
    premises += reading.taken_facts()
    reading.owe("runs", _RUNS, premises)
    reading.obligations.append(
        Obligation("step", step.claim, premises, [Part(goal, "It may be false")], reading.about)
    )
    compared = _compared(reading, claim, given, budget, Random(seed))
    theorem = Theorem(scope_in_words(over), 0, settled(reading, budget), compared=compared)
    theorem.assumptions = list(reader.theory.assumptions)
    return theorem


def _arbitrary_witness(reading: Reading, owner: Record, step: Step) -> Candidate | None:
    """If the step is over the witnesses of an instance, directly or by a one-line method."""
    lister, reader, subject = (
        getattr(owner.kind, step.each or "", None),
        reading.reader,
        reading.instance,
    )
    if lister not in _LISTERS:
        node: Any = source_of(lister) if hasattr(lister, "__code__") else None
        match node and [
            x for x in node.body if not isinstance(getattr(x, "value", None), ast.Constant)
        ]:
            case [ast.Return(ast.Call(ast.Attribute(ast.Name(me), name), [argument], []))] if (
                me == node.args.args[0].arg and getattr(owner.kind, name, None) in _LISTERS
            ):
                names = (x.arg for x in node.args.args)
                cells = dict(zip(names, map(reader.cell, (owner, subject)), strict=True))
                subject = reader.value(argument, Scope(cast(Any, lister), cells))
            case _:
                return None
    if type(subject) is not Record:
        raise Unread("the instance whose witnesses are taken must have one form")
    return reading.candidate(subject, "witness", "runs", _RUNS)


def _assumes_plainly(step: Step) -> bool:
    lazy = (x for x in ast.walk(source_of(step.check)) if isinstance(x, ast.GeneratorExp))
    return not any("assume" in ast.unparse(x) for x in lazy)


def _compared(
    reading: Reading, claim: Claim, given: Candidate | None, budget: Budget, rng: Random
) -> int:
    comparison = Comparison(reading, claim.accepts, budget, rng)

    def compare(instance: Problem) -> None:
        if given:
            start = comparison.built(
                given.instance, given.instance.kind, comparison.world(instance)
            )
            comparison.witnessed[given.label] += bool(
                list(comparison.witnesses(given, instance, start))
            )

    comparison.run(compare, [given.label] if given else [])
    return comparison.instances
