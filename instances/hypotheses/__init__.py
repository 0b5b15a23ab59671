"""Classes of Boolean functions, each with the witness shape that ranges over it."""

from instances.hypotheses.base import Hypothesis
from instances.hypotheses.clause_classifier import (
    ClauseClassifier,
    ClauseClassifiers,
    literal_values,
)
from instances.hypotheses.normal_form_shapes import Cnfs, Dnfs, Monomials
from instances.hypotheses.normal_forms import Clause, Cnf, Dnf, Term
from instances.hypotheses.threshold import Threshold, Thresholds
from instances.hypotheses.zero_one_threshold import ZeroOneThresholds

__all__ = [
    "Clause", "ClauseClassifier", "ClauseClassifiers", "Cnf", "Cnfs", "Dnf", "Dnfs", "Hypothesis",
    "Monomials", "Term", "Threshold", "Thresholds", "ZeroOneThresholds", "literal_values",
]  # fmt: skip
