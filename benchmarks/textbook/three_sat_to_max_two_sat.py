from typing import Annotated

from reductions import Problem, Reduction, problems
from reductions.fields import AtLeast, ClauseList, Variables
from reductions.shapes import Assignment


def is_true(literal, assignment):
    return assignment[abs(literal)] == (literal > 0)


def three_literals(clause):
    """Repeat the last literal of a short clause."""
    return clause + (clause[-1],) * (3 - len(clause))


class MaxTwoSat(Problem):
    """Can at least k of the clauses, each of one or two literals, be satisfied together?"""

    variables: Variables
    clauses: Annotated[tuple, ClauseList(narrowest=1, widest=2)]
    k: AtLeast

    def witness(self):
        return Assignment(range(1, self.variables + 1))

    def verify(self, assignment):
        satisfied = sum(any(is_true(lit, assignment) for lit in c) for c in self.clauses)
        return satisfied >= self.k


class ThreeSatToMaxTwoSat(Reduction):
    """m clauses are satisfiable iff 7m of the 10m short clauses in their gadgets can be true."""

    source = problems.ThreeSat
    target = MaxTwoSat
    reference = "Garey, Johnson and Stockmeyer, Some simplified NP-complete graph problems (1976)"

    def construct(self, instance):
        n, m = instance.variables, len(instance.clauses)
        short = []
        for w, clause in enumerate(instance.clauses, start=n + 1):
            a, b, c = three_literals(clause)
            short += [(a,), (b,), (c,), (w,)]
            short += [(-a, -b), (-b, -c), (-a, -c)]
            short += [(a, -w), (b, -w), (c, -w)]
        return MaxTwoSat(n + m, short, 7 * m)

    def forward(self, instance, assignment):
        extended = dict(assignment)
        for w, clause in enumerate(instance.clauses, start=instance.variables + 1):
            extended[w] = all(is_true(lit, assignment) for lit in clause)
        return extended

    def backward(self, instance, assignment):
        return {x: value for x, value in assignment.items() if x <= instance.variables}
