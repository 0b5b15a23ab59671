"""Users' arrays, checked."""

from typing import Any

import numpy as np

from instances.errors import InputError
from instances.limits import MAX_ITEMS
from solvers.learners.matrices import as_bits
from solvers.learners.names import OVER_CLAUSES


def rows_for(name: str, data: Any) -> Any:
    """A Boolean matrix or, for a class over clauses, a matrix of literals with three columns."""
    if hasattr(data, "toarray"):  # scikit-learn's encoders give sparse matrices.
        data = data.toarray()
    if name not in OVER_CLAUSES:
        return as_bits(data, 2, "X")
    rows = np.asarray(data, object if isinstance(data, list | tuple) else None)
    if rows.ndim != 2 or rows.shape[1] != 3:
        raise InputError(f"X must have a row of three literals for each clause, not {rows.shape}")
    rows = np.array(rows.tolist() if rows.dtype == object else rows).reshape(-1, 3)
    if rows.size and (rows.dtype.kind not in "iu" or not rows.all() or abs(rows).max() > MAX_ITEMS):
        raise InputError(f"a literal is a whole number from 1 to {MAX_ITEMS:,}, or its negation")
    return rows.astype(int)


def column_names(data: Any) -> tuple[str, ...] | None:
    """Those of a data frame, if they are texts."""
    names = tuple(getattr(data, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None
