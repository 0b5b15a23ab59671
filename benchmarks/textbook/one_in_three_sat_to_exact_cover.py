from collections import defaultdict
from typing import Annotated

from reductions import Problem, Reduction, problems
from reductions.fields import ClauseList, Variables
from reductions.shapes import Assignment


class OneInThreeSat(Problem):
    """Does an assignment make exactly one of the distinct literals in each clause true?"""

    variables: Variables
    clauses: Annotated[tuple, ClauseList(narrowest=1, widest=3)]

    def witness(self):
        return Assignment(range(1, self.variables + 1))

    def verify(self, value):
        for clause in self.clauses:
            true = [lit for lit in set(clause) if (value[lit] if lit > 0 else not value[-lit])]
            if len(true) != 1:
                return False
        return True


class OneInThreeSatToExactCover(Reduction):
    """A formula is 1-in-3 satisfiable iff literals can exactly cover its variables and clauses.

    A literal's set holds its variable and the clauses that it occurs in. The set of x is at
    position 2x - 2, and that of its negation comes next.
    """

    source = OneInThreeSat
    target = problems.ExactCover

    def construct(self, instance):
        occurrences = defaultdict(set)
        for j, clause in enumerate(instance.clauses):
            for lit in clause:
                occurrences[lit].add(f"c{j}")

        elements, sets = [], []
        for x in range(1, instance.variables + 1):
            elements.append(f"x{x}")
            sets.append(occurrences[x] | {f"x{x}"})
            sets.append(occurrences[-x] | {f"x{x}"})
        elements.extend(f"c{j}" for j in range(len(instance.clauses)))
        return problems.ExactCover(elements, sets)

    def forward(self, instance, value):
        return {2 * x - 2 if value[x] else 2 * x - 1 for x in value}

    def backward(self, instance, positions):
        return {i // 2 + 1: i % 2 == 0 for i in positions}
