"""Boolean functions, and the witness shapes that range over them."""

from instances.hypotheses import *  # noqa: F403
