"""Generate one instance."""

from math import inf
from random import Random

from reductions.catalog.finding import ProblemLike, ReductionLike, address_of, find_problem
from reductions.hard_instances import harder
from reductions.hard_instances.drawing import FamilyLike, candidates, draw
from reductions.hard_instances.families.catalog import source_of
from reductions.hard_instances.families.family import Request
from reductions.hard_instances.generated import Generated
from reductions.hard_instances.through import push, reduction_from
from reductions.instances.errors import InputError
from reductions.instances.memory import collector_paused
from reductions.solvers.budget import Budget

SOLVING_SECONDS = 60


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
        drawn, search = harder.search(source, request, drawn, effort, rng)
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
        image = push(reduction, drawn, rng, Budget(timeout))
    return made.carried_to(image, address_of(reduction))
