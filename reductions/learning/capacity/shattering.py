"""The VC dimension by solver.

The points are unknown. The solver proposes a set, and each labelling that the set fails to take
becomes a new constraint, until a set takes them all or no set is left.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from reductions.instances.errors import InputError
from reductions.instances.hypotheses import Hypothesis
from reductions.instances.logic import Truth, bit, count, not_
from reductions.instances.logic.circuit import Circuit
from reductions.instances.logic.words import Word
from reductions.learning.capacity.classes import FunctionClass
from reductions.solvers.budget import OutOfBudget
from reductions.solvers.decide import BOTH, Solver
from reductions.solvers.query import Query
from reductions.solvers.run import LIBRARY_NAMES, ORTOOLS, PYSAT

MAX_SHATTERED = 64
MAX_LABELLINGS = 1 << 16
_WORK_TO_CONFIRM = 2_000_000
"""What the solver may spend on refuting a size that a theorem already rules out."""


@dataclass
class Dimension:
    upper: int
    evidence: str
    """Why no larger set is shattered."""
    points: list[int] = field(default_factory=list)
    """The largest shattered set that was found."""
    hypotheses: dict[int, Any] = field(default_factory=dict)
    """One for each deciding labelling of the points."""

    @property
    def lower(self) -> int:
        return len(self.points)


def search_dimension(functions: FunctionClass, solver: Solver) -> Dimension:
    """At a time-out, or past `MAX_LABELLINGS`, ``lower`` is below ``upper``."""
    if solver.engine == BOTH:
        raise InputError(f"the search runs on one engine; run it with {PYSAT}, then {ORTOOLS}")
    start = functions.least_dimension
    if not _within_reach(functions, min(start, MAX_SHATTERED)) or start > MAX_SHATTERED:
        raise InputError(
            f"{functions.title} shatters too many points at this size: the limits are "
            f"{MAX_SHATTERED} points and {MAX_LABELLINGS:,} labellings to check; "
            "'reductions bounds' gives what is known of the dimension"
        )
    known = Dimension(*functions.most_dimension)
    with suppress(OutOfBudget):
        # The small sizes leave a witness behind if the time runs out on a large one.
        for size in [
            *(1 << i for i in range(start.bit_length() - 1)),
            *range(start, known.upper + 1),
        ]:
            if not (_within_reach(functions, size) and _try(functions, size, solver, known)):
                return known
        if _within_reach(functions, known.upper + 1):
            with solver.budget.limited(work=_WORK_TO_CONFIRM):
                _try(functions, known.upper + 1, solver, known)
    assert known.lower <= known.upper, "a shattered set contradicts a theorem"
    return known


def _within_reach(functions: FunctionClass, size: int) -> bool:
    return not functions.deciding_labellings(size)[MAX_LABELLINGS:]


def _try(functions: FunctionClass, size: int, solver: Solver, known: Dimension) -> bool:
    """Look for a shattered set of this size, and note the outcome."""
    run, circuit = solver.runs[solver.engine], Circuit(solver.budget.spend)
    unknown = [Word.fresh(circuit, functions.width) for _ in range(size)]
    query = Query(circuit, _normal_form(functions, unknown), run)
    labellings = functions.deciding_labellings(size)
    if isinstance(labellings, list):  # There are few, so none waits to be asked for.
        for labelling in labellings:
            query.lowering.require(functions.can_label(circuit, unknown, labelling, None))
    while True:
        run.credit.refuting.clear()
        valuation = query.solve()
        if valuation is None:
            by = " and ".join(LIBRARY_NAMES[x] for x in sorted(run.credit.refuting))
            known.upper, known.evidence = size - 1, f"sets of {size} points refuted by {by} alone"
            return False
        points, hypotheses = [valuation(word) for word in unknown], {}
        for labelling in labellings:
            found = functions.fitting(points, labelling, solver)
            if not isinstance(found, Hypothesis):
                query.lowering.require(functions.can_label(circuit, unknown, labelling, found))
                break
            hypotheses[labelling] = found
        else:
            known.points, known.hypotheses = points, hypotheses
            return True


def _normal_form(functions: FunctionClass, points: list[Word]) -> list[Truth]:
    """Of the matrices that the class's symmetries make from a set of points, the least has its
    rows and its columns in order, and a first row of zeros if variables may be negated."""
    rows = [[bit(point, place) for place in range(functions.width)] for point in points]
    truths = [_precedes(a, b, strictly=True) for a, b in pairwise(rows)]
    if functions.on_cube:
        truths += [_precedes(a, b, strictly=False) for a, b in pairwise(zip(*rows, strict=True))]
    else:
        truths += [(count(row) >= 1) & (count(row) <= 3) for row in rows]
    return truths + [not_(x) for x in rows[0] if functions.flips]


def _precedes(first: Any, second: Any, strictly: bool) -> Truth:
    """In lexicographic order."""
    rest: Truth = not strictly
    for a, b in zip(reversed(first), reversed(second), strict=True):
        rest = (not_(a) | b) & (not_(a) | rest) & (b | rest)
    return rest
