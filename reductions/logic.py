"""Helpers that work alike on known values and on a solver's unknowns."""

from instances.logic import *  # noqa: F403
