"""The names of the classes of functions."""

import re
from operator import index

from reductions.instances.errors import InputError
from reductions.instances.limits import MAX_PARTS, within

CLASSES = (
    "monomial", "positive-monomial", "clause", "threshold", "k-term-dnf", "k-clause-cnf", "k-dnf",
    "k-cnf", "clause-assignment", "clause-table",
)  # fmt: skip

COMPLEMENTS = {"clause": "monomial", "k-clause-cnf": "k-term-dnf", "k-cnf": "k-dnf"}
"""Each key holds the negations of the functions in its value."""

SYMMETRIC = ("threshold", "clause-table")
"""The classes that hold the negation of each of their functions."""

OVER_CLAUSES = ("clause-assignment", "clause-table")
"""The classes whose points are three-slot clauses."""


def parse_class(name: str, k: int | None = None) -> tuple[str, int | None]:
    """The class and its k, from a name such as "monomial", "k-cnf" or "2-term-dnf"."""
    general = str(name).lower()
    if spelled := re.fullmatch(r"([0-9]{1,9})(-.+)", general):
        if k not in (None, int(spelled[1])):
            raise InputError(f"{name} has k = {spelled[1]}, not {k}")
        general, k = f"k{spelled[2]}", int(spelled[1])
    if general not in CLASSES:
        raise InputError(f"unknown class {name!r}; choose from {', '.join(CLASSES)}")
    if not general.startswith("k-"):
        if k is not None:
            raise InputError(f"{general} has no k")
        return general, None
    if k is None or index(k) < 1:
        raise InputError(f"{general} needs a k of at least 1: give -k, or write 3{general[1:]}")
    within(k, MAX_PARTS, "for k")
    return general, index(k)


def class_title(name: str, k: int | None) -> str:
    """The name with its k written in."""
    return name if k is None else f"{k}{name[1:]}"
