"""The built-in problems."""

from instances.problems import *  # noqa: F403
