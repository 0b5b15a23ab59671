"""Every threshold function of a few variables."""

from reductions.instances.limits import within
from reductions.instances.sample import Sample
from reductions.learning.algorithms.linear import learn_threshold
from reductions.learning.capacity.tables import Symmetries
from reductions.solvers.budget import Budget

MAX_VARIABLES = 5


def threshold_functions(n: int, budget: Budget | None = None) -> set[int]:
    """Their truth tables, each backed by exact weights up to a symmetry of the cube.

    Moving a hyperplane crosses one point at a time, so all are reached from the constant 0 by
    changing single values.
    """
    within(n, MAX_VARIABLES, "variables")
    group, cube = Symmetries.of_cube(n), range(1 << n)
    found, refuted, pending = {0}, set(), [0]
    for known in pending:
        for table in (known ^ 1 << point for point in cube):
            if table in found or (least := int(group.orbit(table).min())) in refuted:
                continue
            if learn_threshold(Sample(n, [(x, table >> x & 1 == 1) for x in cube]), budget):
                found.update(group.orbit(table).tolist())
                pending.append(table)
            else:
                refuted.add(least)
    return found
