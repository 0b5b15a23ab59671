"""Helpers that work alike on known values and on a solver's unknowns."""

from reductions.instances.logic import *  # noqa: F403
