"""Prove each step of a chain for every size, and that each takes what the one before gives."""

from dataclasses import dataclass, field
from typing import Any

from reductions.catalog.chain import Chain
from reductions.paths.routes import Route
from reductions.report.blocks import Block, Table, texts
from reductions.solvers.budget import Budget
from reductions.theorems.attempts import A_WHILE, attempted, theorem_for
from reductions.theorems.theorem import Obstacle, Settled, Theorem


@dataclass
class ChainProof:
    steps: dict[str, Theorem | str] = field(default_factory=dict)
    """For each step, its proof or why it has none."""
    links: list[Settled] = field(default_factory=list)
    whole: Theorem | str = "A step is not proved"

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


def prove_route(route: Route, whole_source: bool, budget: Budget, seed: int) -> ChainProof:
    """The first step's precondition must always hold if the chain is to take the whole source."""
    from reductions.theorems.establishing import composed, links_of

    found = {
        id(step): theorem_for(step, budget, A_WHILE, seed) for step in dict.fromkeys(route.steps)
    }
    proof = ChainProof({step.name: found[id(step)] for step in route.steps})
    theorems = [x for step in route.steps if isinstance(x := found[id(step)], Theorem)]

    def joined() -> tuple[Theorem, list[Settled]]:
        chain = Chain(route.steps)
        if whole_source and route.steps[0].precondition:
            raise Obstacle(
                f"{route.steps[0].name} has a precondition, so it may not take every instance"
            )
        return composed(chain, theorems, budget), links_of(chain, budget)

    if len(theorems) == len(route.steps):
        whole = attempted(A_WHILE, budget, joined)
        proof.whole, proof.links = (whole, []) if isinstance(whole, str) else whole
    return proof
