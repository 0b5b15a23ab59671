"""The ways in which a valid request can end without a result."""

from reductions.solvers.budget import OutOfBudget


class Undecided(OutOfBudget):
    """An answer had to be found by solving, and the time ran out."""


class BrokenReduction(Exception):
    """The reduction changed an answer, or one of its maps gave something that is no witness."""
