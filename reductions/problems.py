"""The built-in problems."""

from reductions.instances.problems import *  # noqa: F403
