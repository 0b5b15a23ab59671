"""The shapes that a witness can have."""

from reductions.instances.shapes import *  # noqa: F403
