"""Classes of Boolean functions, each with the witness shape that ranges over it."""

from reductions.instances.hypotheses.base import Hypothesis
from reductions.instances.hypotheses.clause_classifier import (
    ClauseClassifier,
    ClauseClassifiers,
    literal_values,
)
from reductions.instances.hypotheses.normal_form_shapes import Cnfs, Dnfs, Monomials
from reductions.instances.hypotheses.normal_forms import Clause, Cnf, Dnf, Term
from reductions.instances.hypotheses.threshold import Threshold, Thresholds
from reductions.instances.hypotheses.zero_one_threshold import ZeroOneThresholds

__all__ = [
    "Clause", "ClauseClassifier", "ClauseClassifiers", "Cnf", "Cnfs", "Dnf", "Dnfs", "Hypothesis",
    "Monomials", "Term", "Threshold", "Thresholds", "ZeroOneThresholds", "literal_values",
]  # fmt: skip
