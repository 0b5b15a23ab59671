"""Boolean functions, and the witness shapes that range over them."""

from reductions.instances.hypotheses import *  # noqa: F403
from reductions.instances.sample import point_of, unit_vectors, variable_names  # noqa: F401
