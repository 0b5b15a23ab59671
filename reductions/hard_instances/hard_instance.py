"""One hard instance: drawn, perhaps raced against others, and perhaps taken through a reduction."""

from dataclasses import replace
from math import inf
from random import Random

from reductions.catalog.chain import is_catalogued
from reductions.catalog.finding import ProblemLike, ReductionLike, address_of, find_problem
from reductions.catalog.reduction import Reduction
from reductions.exchange.targets import BrokenReduction, mapped, reduction_from
from reductions.hard_instances import race
from reductions.hard_instances.answer_file import Generated
from reductions.hard_instances.families.catalog import source_of
from reductions.hard_instances.families.family import Request
from reductions.hard_instances.known_answers import (
    SOLVING_SECONDS,
    FamilyLike,
    candidates,
    draw,
    solved,
)
from reductions.instances.errors import InputError
from reductions.instances.memory import collector_paused
from reductions.instances.problem import Problem, values_of
from reductions.instances.sample import Sample
from reductions.round_trips.check import reduce
from reductions.solvers.budget import Budget
from reductions.solvers.decide import WITNESS_EVIDENCE, Solver


def generate(
    problem: ProblemLike,
    size: int | None = None,
    *,
    k: int | None = None,
    answer: str | None = None,
    family: FamilyLike | None = None,
    density: float | None = None,
    through: ReductionLike | None = None,
    seed: int = 0,
    effort: float | None = None,
    timeout: float | None = SOLVING_SECONDS,
) -> Generated:
    """An instance with a known answer, by default a yes-instance of the hardest family.

    ``family`` is a name, ``"networkx:NAME(...)"``, or a function that returns a networkx graph.
    ``effort`` is about how many seconds to search for a harder instance, and ``timeout`` limits
    any solving that the answer needs.

    >>> made = generate("3sat", 50, answer="yes", seed=1)
    >>> made.family, made.instance.is_witness(made.witness)
    ('xor', True)
    """
    source = source_of(find_problem(problem))
    request = Request(size or 0, k, answer, density)
    choices = candidates(source, request, family)
    reduction = None if through is None else reduction_from(source.problem, through)
    if effort is not None and not 0 < effort < inf:
        raise InputError(f"the effort must be a positive number of seconds, not {effort}")
    # A text seed keeps 1 and -1 apart.
    rng, search = Random(str(seed)), None
    with collector_paused():
        drawn = draw(source, request, choices, rng, Budget(timeout))
    if effort is not None:
        drawn, search = race.search(source, request, drawn, effort, rng)
    parameters = {
        "size": drawn.draft.size,
        "k": drawn.draft.k,
        "density": round(drawn.density, 4),
        **drawn.draft.parameters,
    }
    asked = {"size": size, "k": k, "answer": answer, "density": density, "effort": effort}
    made = Generated(
        drawn.instance,
        drawn.answer,
        drawn.witness,
        drawn.evidence,
        drawn.family.name,
        parameters,
        seed,
        {name: value for name, value in asked.items() if value is not None},
        search,
    )
    if reduction is None:
        return made
    with collector_paused():
        return _carried(made, reduction, rng, Budget(timeout))


def _carried(made: Generated, reduction: Reduction, rng: Random, budget: Budget) -> Generated:
    target, witness = _rows_shuffled(reduce(reduction, made.instance), rng), None
    if made.answer == "yes" and reduction.defines("forward"):
        witness = mapped(reduction, "forward", made.instance, target, made.witness)
        evidence = f"mapped {WITNESS_EVIDENCE}"
    elif made.answer == "no" and is_catalogued(reduction):
        evidence = f"{reduction.name} keeps the answer, and its source is a no ({made.evidence})"
    else:
        # Anyone else's reduction is a claim, so the target's answer is found independently.
        found = solved(target, Solver(budget=budget))
        if found.answer != made.answer:
            raise BrokenReduction(
                f"{reduction.name} turned a {made.answer}-instance into a {found.answer}-instance; "
                "'reductions verify' will look for a small counterexample"
            )
        witness, evidence = found.witness, f"solved: {found.evidence}"
    made = replace(made, source=made, reduction=address_of(reduction))
    return replace(made, instance=target, witness=witness, evidence=evidence)


def _rows_shuffled(target: Problem, rng: Random) -> Problem:
    """Constructions list a sample by label, which would skew any split of it for training."""
    for name, value in values_of(target).items():
        if isinstance(value, Sample):
            examples = rng.sample(value.examples, len(value))
            target = target.replace(**{name: Sample(value.dimension, examples, value.names)})
    return target
