"""Types for the fields of a problem."""

from reductions.instances.fields import *  # noqa: F403
