"""The shapes that a witness can have."""

from instances.shapes import *  # noqa: F403
