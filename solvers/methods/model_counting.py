"""The exact number of assignments that satisfy some clauses, without listing them.

Branch on a variable, propagate units, count independent parts separately, and remember each part.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import prod

from reductions.solvers.budget import Budget, OutOfBudget

Clauses = frozenset[frozenset[int]]
_MOST_REMEMBERED = 200_000


def count_models(variables: int, clauses: Iterable[Sequence[int]], budget: Budget) -> int:
    known: dict[Clauses, int] = {}

    def count(clauses: Clauses, free: int, true: set[int]) -> int:
        """Over so many variables, of which these literals fix some."""
        while True:
            budget.spend(5 + len(clauses))
            false = {-x for x in true}
            clauses = frozenset(c - false for c in clauses if true.isdisjoint(c))
            if frozenset() in clauses or true & false:
                return 0
            free -= len(true)
            if not (true := {x for c in clauses if len(c) == 1 for x in c}):
                break
        unused = free - len({abs(x) for x in chain(*clauses)})
        return prod(map(of_part, _parts(clauses))) << unused

    def of_part(part: Clauses) -> int:
        if part not in known:
            uses = Counter(abs(x) for x in chain(*part))
            chosen = max(uses, key=lambda v: (uses[v], -v))
            total = count(part, len(uses), {chosen}) + count(part, len(uses), {-chosen})
            if len(known) > _MOST_REMEMBERED:
                known.clear()
            known[part] = total
        return known[part]

    proper = frozenset(c for c in map(frozenset, clauses) if not any(-x in c for x in c))
    try:
        return count(proper, variables, set())
    except RecursionError:
        raise OutOfBudget from None


def _parts(clauses: Clauses) -> Iterator[Clauses]:
    holding: dict[int, list[frozenset[int]]] = {}
    for clause in clauses:
        for x in clause:
            holding.setdefault(abs(x), []).append(clause)
    while holding:
        part, pending = set(), [next(iter(holding))]
        for variable in pending:
            for clause in holding.pop(variable, ()):
                if clause not in part:
                    part.add(clause)
                    pending += map(abs, clause)
        yield frozenset(part)
