"""Types for the fields of a problem."""

from instances.fields import *  # noqa: F403
