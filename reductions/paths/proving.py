"""Prove each step of a chain for every size, and that each takes what the one before gives."""

from dataclasses import dataclass, field
from typing import Any

from reductions.catalog.chain import Chain
from reductions.catalog.reduction import Reduction
from reductions.catalog.routes import Route
from reductions.instances.problem import Problem
from reductions.report.blocks import Block, Table, texts
from reductions.runtime.pool import results
from reductions.solvers.budget import Budget
from reductions.theorems.attempts import A_WHILE, attempted, theorem_for
from reductions.theorems.theorem import Obstacle, Settled, Theorem


@dataclass
class ChainProof:
    steps: dict[str, Theorem | str] = field(default_factory=dict)
    """For each step, its proof or why it has none."""
    links: list[Settled] = field(default_factory=list)
    whole: Theorem | str = "A step is not proved"
    k: int | None = None
    """The target's k, if that is proved to be constant."""

    @property
    def is_complete(self) -> bool:
        return isinstance(self.whole, Theorem)

    def to_json(self) -> dict[str, Any]:
        return {
            "steps": {
                x: y.to_json() if isinstance(y, Theorem) else None for x, y in self.steps.items()
            },
            "links": [link.to_json() for link in self.links],
            "degree": self.whole.degree if isinstance(self.whole, Theorem) else None,
            "reason": None if self.is_complete else self._reason,
        }

    @property
    def _reason(self) -> str:
        failed = (f"{name}: {x}" for name, x in self.steps.items() if isinstance(x, str))
        return next(failed, str(self.whole))

    def blocks(self) -> list[Block]:
        rows = [
            (name, f"for {x.covers}", x.degree) if isinstance(x, Theorem) else (name, "no", None)
            for name, x in self.steps.items()
        ]
        lines = [f"Not proved. {self._reason}."]
        if isinstance(whole := self.whole, Theorem):
            growth = f"The whole chain's size is bounded by a polynomial of degree {whole.degree}."
            lines = [growth, whole.trusted]
        links = (f"{link.words} This is proved too." for link in self.links)
        return [Table(("step", "proved", "degree"), rows), *texts(*links, *lines)]


class _Itself(Reduction):
    """What comes before the first step."""

    def __init__(self, problem: type[Problem]) -> None:
        self.source = self.target = problem
        self.name = problem.problem_name

    def construct(self, instance: Problem) -> Problem:
        return instance


def prove_route(
    route: Route,
    target: type[Problem],
    wanted_k: int | None,
    whole_source: bool,
    budget: Budget,
    seed: int,
    jobs: int | None,
) -> ChainProof:
    """The first step's precondition must always hold if the chain is to take the whole source."""
    from reductions.theorems.establishing import composed, handed, links_of
    from reductions.theorems.statements import parameter_after

    steps = route.steps
    different = list(dict.fromkeys(steps))
    outcomes = results(
        lambda place: theorem_for(different[place], budget, A_WHILE, seed),
        range(len(different)),
        jobs,
    )
    found = dict(zip(different, outcomes, strict=True))
    proof = ChainProof({step.name: found[step] for step in steps})
    theorems = [x for step in steps if isinstance(x := found[step], Theorem)]

    def joined() -> tuple[Theorem, list[Settled], int | None]:
        chain, k = Chain(steps), None
        if whole_source and steps[0].precondition:
            raise Obstacle(f"{steps[0].name} has a precondition, so it may not take every instance")
        links = [
            *handed(_Itself(route.source), chain.source, budget),
            *links_of(chain, budget),
            *handed(steps[-1], target, budget),
        ]
        for step in steps if route.constant_k is not None else ():
            k = parameter_after(step, k, budget.spend)
        if wanted_k not in (None, k):
            raise Obstacle(f"The chain may not end at k = {wanted_k}")
        return composed(chain, theorems, budget), links, k

    if len(theorems) == len(steps):
        whole = attempted(A_WHILE, budget, joined)
        proof.whole, proof.links, proof.k = (whole, [], None) if isinstance(whole, str) else whole
    return proof
