"""What a witness looks like, before the verifier says whether it is a good one."""

from instances.shapes.base import Shape
from instances.shapes.labellings import Assignment, Integers, Labelling
from instances.shapes.permutations import Permutation
from instances.shapes.subsets import EdgeSubset, Subset
from instances.shapes.together import Together

__all__ = [
    "Assignment",
    "EdgeSubset",
    "Integers",
    "Labelling",
    "Permutation",
    "Shape",
    "Subset",
    "Together",
]
