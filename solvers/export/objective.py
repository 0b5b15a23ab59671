"""A problem's bound as something to optimise, derived from its verifier."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from reductions.instances.errors import InputError
from reductions.instances.fields.numbers import Bound
from reductions.instances.hypotheses.normal_form_shapes import NormalForms, UnknownForm
from reductions.instances.hypotheses.normal_forms import NormalForm
from reductions.instances.logic import Truth, any_of, bit, not_
from reductions.instances.logic.circuit import Circuit, Terms
from reductions.instances.logic.lowering import Lowering
from reductions.instances.logic.values import Bit, add_up
from reductions.instances.problem import Problem, layout
from reductions.instances.shapes import Labelling
from reductions.solvers.export.span import Span, usual_span


@dataclass(frozen=True)
class Objective:
    """The cost, to be minimised, is the weight of the true literals."""

    terms: Terms
    offset: int
    sign: int
    """The bound is ``offset + sign * cost``."""

    def bound(self, true_variables: Container[int]) -> int:
        cost = sum(w for w, x in self.terms if (abs(x) in true_variables) == (x > 0))
        return self.offset + self.sign * cost


class Goal:
    """The plain one is to decide the instance as it is."""

    def __init__(self, instance: Problem) -> None:
        self.instance = instance

    @property
    def subject(self) -> Problem:
        """The instance whose verifier is encoded."""
        return self.instance

    def objective(self, witness: Any, lowering: Lowering) -> Objective | None:
        return None

    def reached(
        self, witness: Any, objective: Objective | None, true_variables: Container[int]
    ) -> tuple[Problem, Any]:
        """The instance that a model claims to solve, and the witness for it."""
        return self.instance, witness

    def _at(self, bound: Any) -> Problem:
        return self.instance.replace(**{str(layout(type(self.instance)).bound_name): bound})


def goal_for(instance: Problem, circuit: Circuit, span: Span | None) -> Goal:
    bound = layout(type(instance)).bound
    if bound is None:
        raise InputError(f"{instance.problem_name} has no bound to optimise; export it as cnf")
    if not bound.counts_parts:
        return _BestBound(instance, bound, circuit, span or usual_span(instance, bound))
    if isinstance(instance.witness_shape, Labelling | NormalForms):
        return _FewestParts(instance)
    raise InputError(f"the parts of a witness of {instance.problem_name} cannot be counted")


class _BestBound(Goal):
    """The bound is made an unknown binary number, counted from the lowest value of the span."""

    def __init__(self, instance: Problem, bound: Bound, circuit: Circuit, span: Span) -> None:
        super().__init__(instance)
        self._least, self._sign = span[0], 1 if bound.at_most else -1
        self._digits = [Bit.fresh(circuit) for _ in range((span[1] - span[0]).bit_length())]
        self._highest = (1 << len(self._digits)) - 1

    @property
    def subject(self) -> Problem:
        return self._at(self._least + add_up(x * 2**i for i, x in enumerate(self._digits)))

    def objective(self, witness: Any, lowering: Lowering) -> Objective:
        digits = tuple(
            (2**i, self._sign * lowering.name(x.literal)) for i, x in enumerate(self._digits)
        )
        offset = self._least + (0 if self._sign > 0 else self._highest)
        return self._direct(digits, lowering) or Objective(digits, offset, self._sign)

    def reached(
        self, witness: Any, objective: Objective | None, true_variables: Container[int]
    ) -> tuple[Problem, Any]:
        return self._at(objective and objective.bound(true_variables)), witness

    def _direct(self, digits: Terms, lowering: Lowering) -> Objective | None:
        """Where the bound only limits one sum, that sum is the cost, which solvers much prefer."""
        formula, variables = lowering.formula, {abs(x) for _, x in digits}
        if any(abs(x) in variables for clause in formula.clauses for x in clause):
            return None
        limits = [
            limit
            for limit in formula.limits
            if variables & {abs(x) for x in (*limit.unless, *(x for _, x in limit.terms))}
        ]
        slack = {(weight, -x) for weight, x in digits}
        if len(limits) != 1 or limits[0].unless or not slack <= set(limits[0].terms):
            return None
        terms = tuple(term for term in limits[0].terms if term not in slack)
        offset = self._highest - limits[0].bound if self._sign > 0 else limits[0].bound
        if offset < (0 if self._sign > 0 else sum(weight for weight, _ in terms)):
            return None  # The sum could take the bound below its least value.
        formula.limits.remove(limits[0])
        while formula.variables in variables:
            formula.variables -= 1
        return Objective(terms, self._least + offset, self._sign)


class _FewestParts(Goal):
    """The instance's own bound is the most colours, clauses or terms that may be used."""

    def objective(self, witness: Any, lowering: Lowering) -> Objective:
        if isinstance(witness, UnknownForm):
            used = list(map(_matters, witness.padded.parts))
        else:
            colours = range(getattr(self.instance, str(layout(type(self.instance)).bound_name)))
            used = [any_of(label == colour for label in witness.values()) for colour in colours]
        terms = tuple((1, -lowering.literal(x)) for x in map(not_, used) if isinstance(x, Bit))
        return Objective(terms, sum(x is True for x in used), 1)

    def reached(
        self, witness: Any, objective: Objective | None, true_variables: Container[int]
    ) -> tuple[Problem, Any]:
        if isinstance(witness, NormalForm):
            parts = list(filter(_matters, witness.parts))
            return self._at(len(parts)), type(witness)(parts)
        rank = {colour: place for place, colour in enumerate(sorted(set(witness.values())))}
        return self._at(len(rank)), {item: rank[colour] for item, colour in witness.items()}


def _matters(part: Any) -> Truth:
    """A clause or a term that holds both x1 and its negation changes nothing."""
    return not_(bit(part.positive, 0) & bit(part.negated, 0))
