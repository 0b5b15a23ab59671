"""Boolean functions, and the witness shapes that range over them."""

from instances.hypotheses import *  # noqa: F403
from instances.sample import point_of, unit_vectors, variable_names  # noqa: F401
