from itertools import combinations
from typing import Any

from reductions.catalog.entries.gadgets import assignment_with, true_literals
from reductions.catalog.reduction import Reduction
from reductions.instances.fields.formulas import literals_of
from reductions.instances.problems import NaeThreeSat, SetSplitting


class NaeThreeSatToSetSplitting(Reduction, name="nae-3sat-to-set-splitting"):
    """Some assignment leaves no clause all equal iff the set system can be split.

    The elements are the literals. The two literals of each variable are a set, and so is each
    clause. A clause with only one distinct literal is always all equal: a triangle of new
    elements, which cannot be split either, takes its place.
    """

    source = NaeThreeSat
    target = SetSplitting
    reference = "Garey and Johnson (1979), problem SP4"
    ensures = "Each set has at least two elements."

    @staticmethod
    def overhead(variables: int, clauses: int, literals: int) -> dict[str, int]:
        return {
            "elements": 2 * variables + 3,
            "sets": variables + clauses + 2,
            "memberships": 2 * variables + literals + 5,
        }

    def construct(self, instance: NaeThreeSat) -> SetSplitting:
        clauses = [set(clause) for clause in instance.clauses if len(set(clause)) > 1]
        triangle = ["a", "b", "c"] if any(len(set(c)) == 1 for c in instance.clauses) else []
        opposites = [{x, -x} for x in range(1, instance.variables + 1)]
        sets: list[Any] = [*opposites, *clauses, *combinations(triangle, 2)]
        return SetSplitting([*literals_of(instance.variables), *triangle], sets)

    def forward(self, instance: NaeThreeSat, assignment: dict[int, bool]) -> set[int]:
        """One part is the true literals."""
        return true_literals(assignment)

    def backward(self, instance: NaeThreeSat, part: set[Any]) -> dict[int, bool]:
        """Make the literals of one part true."""
        return assignment_with(part, instance.variables)

    def example(self) -> NaeThreeSat:
        return NaeThreeSat(3, [(1, 2, 3), (1, -2, 3)])
