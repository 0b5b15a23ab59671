"""Helpers that work alike on known values and on a solver's unknowns."""

from reductions.instances.logic import *  # noqa: F403
from reductions.instances.logic.eager import all_of as all_of
from reductions.instances.logic.eager import any_of as any_of
from reductions.instances.logic.eager import every as every
from reductions.instances.logic.eager import some as some
