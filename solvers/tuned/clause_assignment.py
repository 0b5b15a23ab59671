"""A positive example is a clause to satisfy, and a negative one makes its literals false."""

from reductions.instances.hypotheses import ClauseClassifier
from reductions.instances.problems import ClauseAssignment
from reductions.solvers.run import No, Run
from reductions.solvers.tuned.sat import satisfy


def decide(instance: ClauseAssignment, run: Run) -> ClauseClassifier | No:
    clauses = [clause for clause, label in instance.examples if label]
    clauses += [(-x,) for clause, label in instance.examples if not label for x in clause]
    assignment = satisfy(instance.variables, clauses, run)
    return assignment if isinstance(assignment, No) else ClauseClassifier(assignment)
