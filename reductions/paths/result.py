"""A chain that was found, with what it shows and what it rests on."""

from dataclasses import dataclass
from typing import Any

from reductions.catalog.chain import Chain
from reductions.catalog.finding import address_of
from reductions.catalog.reduction import Reduction
from reductions.catalog.registry import built_in_reductions
from reductions.instances.fields.samples import LabelledSample
from reductions.instances.problem import Problem, layout
from reductions.paths.learning import Consequences, consequences, learning_of
from reductions.paths.routes import Route
from reductions.paths.trial import Trial, unsettled
from reductions.report.result import Judged
from reductions.round_trips.graded import VerifyResults

OTHERS_SHOWN = 5


@dataclass
class PathResult(Judged):
    source: type[Problem]
    target: type[Problem]
    hardness: bool
    """The chain starts from SAT as an argument that the target is NP-hard."""
    wanted_k: int | None
    route: Route | None
    trial: Trial
    others: list[Route]
    searches: VerifyResults | None = None

    @property
    def steps(self) -> tuple[Reduction, ...]:
        return self.route.steps if self.route else ()

    @property
    def chain(self) -> Chain | None:
        """The steps as one reduction, if there are any."""
        return Chain(self.steps) if self.steps else None

    @property
    def verdict(self) -> str:
        """One of "found" and "undecided"; or, after a search, "holds" or "violated"."""
        searched = "found" if self.searches is None else self.searches.verdict
        broken = self.route is None or self.trial.gap
        return "undecided" if broken and searched != "violated" else searched

    @property
    def stands(self) -> bool:
        return bool(self)

    @property
    def exit_status(self) -> int:
        return 0 if self.stands else 1 if self.verdict == "violated" else 3

    @property
    def fixed_k(self) -> int | None:
        """The target's k, if it is declared constant and every instance tried agreed."""
        k = self.route.constant_k if self.route else None
        return k if self.trial.parameters == {k} else None

    @property
    def conclusion(self) -> str:
        source, target = self.source.problem_name, self.target.problem_name
        if self.route is None:
            wanted = "" if self.wanted_k is None else f" with k = {self.wanted_k}"
            return f"no known chain leads from {source} to {target}{wanted}"
        if self.verdict == "violated":
            return f"a step from {source} to {target} is wrong"
        if not self.stands:
            cause = "has a gap" if self.trial.gap else "was not fully checked"
            return f"the chain from {source} to {target} {cause}"
        k = "" if self.fixed_k is None else f" with k = {self.fixed_k}"
        claim = f"{source} reduces to {target}{k}"
        if self.hardness:
            claim = f"{target} is NP-hard{k and ', even' + k}"
        elif self.steps and self.steps[0].precondition:
            claim += ", on the instances that meet the first step's precondition"
        return claim + (", if the assumptions below are true" if self.assumptions else "")

    @property
    def assumptions(self) -> list[str]:
        """What the conclusion needs beyond the built-in reductions."""
        built_in = set(built_in_reductions().values())
        own = [step for step in dict.fromkeys(self.steps) if type(step) not in built_in]
        found = [f"{step.name} is correct, and takes polynomial time." for step in own]
        if self.route and not self.trial.gap:
            found += [
                f"Whatever reaches {step.name} meets its precondition, as it did for the "
                f"{self.trial.tried} instances tried: {step.precondition}"
                for step in unsettled(self.route, self.hardness)
            ]
        return found

    @property
    def consequences(self) -> Consequences:
        if not (self.hardness and self.stands):
            return Consequences([], [])
        name = self.target.problem_name
        follows = [f"Unless P = NP, no polynomial-time algorithm decides {name}."]
        if learning := learning_of(self.target):
            found = consequences(learning, self.fixed_k)
            return Consequences(follows + found.follows, found.does_not_follow)
        if any(isinstance(kind, LabelledSample) for kind in layout(self.target).kinds.values()):
            advice = "set the problem's 'learning' to say which question it asks"
            return Consequences(follows, [f"Anything about learning, as yet: {advice}."])
        return Consequences(follows, [])

    def to_json(self) -> dict[str, Any]:
        route, (follows, does_not_follow) = self.route, self.consequences
        learning = learning_of(self.target)
        return {
            "verdict": self.verdict,
            "source": self.source.problem_name,
            "target": self.target.problem_name,
            "conclusion": self.conclusion,
            "chain": route and address(route),
            "steps": list(map(_step_json, self.steps)),
            "degree": route and route.degree,
            "overhead": {x: str(y) for x, y in ((route and route.bounds) or {}).items()},
            "fixed_k": self.fixed_k,
            "gap": self.trial.gap,
            "assumptions": self.assumptions,
            "learning": learning and learning.question,
            "follows": follows,
            "does_not_follow": does_not_follow,
            "other_chains": [
                {"chain": address(other), "degree": other.degree, "k_at_most": other.constant_k}
                for other in self.others[:OTHERS_SHOWN]
            ],
            "verify": None if self.searches is None else self.searches.to_json(),
        }

    def __rich__(self) -> Any:
        from reductions.paths.view import path_view

        return path_view(self)


def address(route: Route) -> str:
    return ",".join(map(address_of, route.steps))


def _step_json(step: Reduction) -> dict[str, Any]:
    return {
        "reduction": step.name,
        "source": step.source.problem_name,
        "target": step.target.problem_name,
        "claim": step.claim,
        "precondition": step.precondition,
        "reference": step.reference,
    }
