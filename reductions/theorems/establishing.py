"""Read a reduction, compare the reading with real runs, and discharge its obligations."""

from itertools import pairwise
from random import Random

from reductions.catalog.chain import Chain
from reductions.catalog.reduction import Reduction, unlike_a_plain_one
from reductions.extraction.unknowns import WRONG_GUESS
from reductions.instances.fields import Bound
from reductions.instances.problem import Problem, layout
from reductions.solvers.budget import Budget
from reductions.theorems.guards import compare_runs
from reductions.theorems.obligations import Reading
from reductions.theorems.statements import Statement, handover, link_between, statement_of
from reductions.theorems.tactics import Oracle, discharge
from reductions.theorems.theorem import Obstacle, Settled, Theorem, scope_in_words
from reductions.theorems.z3_oracle import Z3


def establish(
    reduction: Reduction, budget: Budget, seed: int = 0, refutes: Oracle | None = None
) -> Theorem:
    """Raises `Obstacle` or `OutOfBudget` if there is no proof."""
    if cause := unlike_a_plain_one(reduction):
        raise Obstacle(f"{reduction.name} {cause}, and only answers between problems are read")
    if isinstance(reduction, Chain):
        steps = [establish(x, budget, seed, refutes) for x in reduction.steps]
        return composed(reduction, steps, budget, refutes)
    if missing := [name for name in ("forward", "backward") if not reduction.defines(name)]:
        raise Obstacle(f"A proof needs both maps, and {reduction.name} has no {missing[0]} map")
    try:
        return _established(reduction, _read(reduction, budget), budget, seed, refutes)
    except Obstacle as obstacle:
        if WRONG_GUESS not in str(obstacle):
            raise
    statement = _read(reduction, budget, may_guess=False)
    return _established(reduction, statement, budget, seed, refutes)


def _read(reduction: Reduction, budget: Budget, may_guess: bool = True) -> Statement:
    """Code that takes much of the work to read gives terms too large to prove with the rest."""
    with budget.limited(work=budget.work_left / 4):
        return statement_of(reduction, budget.spend, may_guess)


def _established(
    reduction: Reduction, statement: Statement, budget: Budget, seed: int, refutes: Oracle | None
) -> Theorem:
    theorem = Theorem(scope_in_words(reduction.source), statement.degree)
    theorem.compared = compare_runs(statement, reduction, budget, Random(seed))
    theorem.obligations = settled(statement.reading, budget, refutes)
    if not reduction.defines("accepts"):
        theorem.obligations = [
            x for x in theorem.obligations if x.scripts or x.name != "precondition"
        ]
    else:
        theorem.covers += ", under its precondition"
        theorem.obligations[0].words += f" It says: {reduction.precondition}"
    theorem.assumptions = list(statement.reading.reader.theory.assumptions)
    for name, kind in layout(reduction.source).kinds.items():
        if isinstance(kind, Bound) and kind.counts_parts and kind.fixed is None:
            size = next(x for x in theorem.obligations if x.name == "size")
            size.words += f" Here {name} counts towards the size."
    return theorem


def settled(reading: Reading, budget: Budget, refutes: Oracle | None = None) -> list[Settled]:
    refutes, found = refutes or Z3(budget).refutes, dict[str, Settled]()
    for obligation in reading.obligations:
        questions = discharge(reading.reader.theory, obligation, refutes)
        one = found.setdefault(obligation.name, Settled(obligation.name, obligation.words, [], []))
        one.scripts += (question.script for question in questions)
        one.uses = sorted({*one.uses, *(question.uses for question in questions)} - {""})
    return list(found.values())


def composed(
    chain: Chain, steps: list[Theorem], budget: Budget, refutes: Oracle | None = None
) -> Theorem:
    """For the instances that reach each step within its precondition."""
    covers = scope_in_words(chain.source) + ", under its precondition" * bool(chain.precondition)
    whole = Theorem(covers, 1, assumptions=steps[0].assumptions)
    for place, (step, theorem) in enumerate(zip(chain.steps, steps, strict=True)):
        if place and theorem.assumptions:
            raise Obstacle(
                f"{step.name} assumes this of what it is given: {theorem.assumptions[0][:-1]}"
            )
        whole.degree, whole.compared = (
            whole.degree * theorem.degree,
            whole.compared + theorem.compared,
        )
        links = handed(chain.steps[place - 1], step.source, budget, refutes) if place else []
        whole.obligations += (
            Settled(f"step-{place + 1}-{x.name}", f"{step.name}: {x.words}", x.scripts, x.uses)
            for x in (*links, *theorem.obligations)
        )
    return whole


def handed(
    before: Reduction, wanted: type[Problem], budget: Budget, refutes: Oracle | None = None
) -> list[Settled]:
    reading = handover(before, wanted, budget.spend)
    return settled(reading, budget, refutes) if reading else []


def links_of(chain: Chain, budget: Budget) -> list[Settled]:
    """That each step's images meet the next one's precondition."""
    pairs = (pair for pair in pairwise(chain.steps) if pair[1].defines("accepts"))
    return [x for pair in pairs for x in settled(link_between(*pair, budget.spend), budget)]
