"""Classes of Boolean functions, each with the witness shape that ranges over it."""

from instances.hypotheses.base import Hypothesis
from instances.hypotheses.clause_classifier import (
    ClauseClassifier,
    ClauseClassifiers,
    literal_values,
)
from instances.hypotheses.normal_forms import Clause, Cnf, Cnfs, Dnf, Dnfs, Monomials, Term
from instances.hypotheses.threshold import Threshold, Thresholds
from instances.hypotheses.zero_one_threshold import ZeroOneThresholds

__all__ = [
    "Clause", "ClauseClassifier", "ClauseClassifiers", "Cnf", "Cnfs", "Dnf", "Dnfs", "Hypothesis",
    "Monomials", "Term", "Threshold", "Thresholds", "ZeroOneThresholds", "literal_values",
]  # fmt: skip
