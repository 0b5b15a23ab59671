"""Names from the lower layers that users import from ``reductions``."""

from instances.errors import InputError, InvalidInstance, UnknownValueError
from instances.formats import read_instance, write_instance
from instances.problem import Problem
from instances.sample import Sample
from solvers.solution import Solution, SolverFault

__all__ = [
    "InputError", "InvalidInstance", "Problem", "Sample", "Solution", "SolverFault",
    "UnknownValueError", "read_instance", "write_instance",
]  # fmt: skip
