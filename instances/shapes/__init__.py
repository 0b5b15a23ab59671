"""What a witness looks like, before the verifier says whether it is a good one."""

from reductions.instances.shapes.base import Shape
from reductions.instances.shapes.labellings import Assignment, Integers, Labelling
from reductions.instances.shapes.permutations import Permutation
from reductions.instances.shapes.subsets import EdgeSubset, Subset
from reductions.instances.shapes.together import Together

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
