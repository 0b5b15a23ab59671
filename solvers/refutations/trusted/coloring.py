"""Give each item one of k colours, so that no conflict is all of one colour."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import and_, or_

from reductions.instances.logic.formula import Formula
from reductions.instances.sample import Sample
from reductions.solvers.refutations.trusted.plain import Tick
from reductions.solvers.refutations.trusted.rejection import Steps, insist, positions


def colouring_formula(
    items: int, conflicts: Sequence[Sequence[int]], k: int, steps: Steps, tick: Tick
) -> tuple[Formula, list[range]]:
    """The formula, and for each item its variable for each colour, unless it is plainly no.

    Any colouring can be renamed so that colours first appear in order along a list of items. The
    list starts with a clique, whose items all differ and so get 0, 1, 2 and so on.
    """
    pairs = {frozenset(conflict) for conflict in conflicts if len(conflict) == 2}

    def checked(clique: Sequence[int]) -> list[int]:
        members = positions(clique, items)
        tick(len(members) ** 2)
        joined = all(frozenset(pair) in pairs for pair in combinations(members, 2))
        insist(joined, "two items of a clique are not in conflict")
        return members

    clique, order = checked(steps["clique"]), positions(steps["order"], items)
    if len(clique) > k or not all(conflicts):
        return Formula(0, [[]]), []
    k = min(k, items)
    formula = Formula()
    has = [formula.block(k) for _ in range(items)]
    clauses = formula.clauses
    clauses += has
    for conflict in conflicts:
        tick(k)
        clauses += ([-has[item][colour] for item in conflict] for colour in range(k))
    clauses += ([has[item][colour]] for colour, item in enumerate(clique))
    for place, item in enumerate(order):
        tick(k * place)
        for colour in range(len(clique) + 1, k):
            clauses.append([-has[item][colour], *(has[x][colour - 1] for x in order[:place])])
    for full in map(checked, steps["full_cliques"]):
        insist(len(full) == k, "a clique is too small to need every colour")
        clauses += ([has[item][colour] for item in full] for colour in range(k))
    return formula, has


def subcube_formula(sample: Sample, label: bool, k: int, steps: Steps, tick: Tick) -> Formula:
    """Cover the points with this label by k subcubes that hold no point with the other label.

    A term is true on a subcube, and a clause is false on one. A point's colour is its subcube.
    """
    points, forbidden = distinct_points(sample, label), distinct_points(sample, not label)
    conflicts = []
    for members, inside in steps["spanned"]:
        conflicts.append(positions(members, len(points)))
        [place] = positions([inside], len(forbidden))
        spanning = [points[member] for member in conflicts[-1]]
        low, high = reduce(and_, spanning, -1), reduce(or_, spanning, 0)
        spanned = low & ~forbidden[place] == 0 == forbidden[place] & ~high
        insist(spanned, "an example is not inside the subcube that is said to hold it")
        tick(len(spanning))
    formula, has = colouring_formula(len(points), conflicts, k, steps, tick)
    kept_out = [forbidden[place] for place in positions(steps["kept_out"], len(forbidden))]
    for members in zip(*has, strict=True) if kept_out else ():
        # fixed[c][v] says that every point of this colour has the value v at coordinate c.
        fixed = [formula.block(2) for _ in range(sample.dimension)]
        for point, member in zip(points, members, strict=True):
            tick(len(fixed))
            formula.clauses += ([-member, -at[~point >> c & 1]] for c, at in enumerate(fixed))
        for point in kept_out:
            tick(len(fixed))
            formula.clauses.append([at[~point >> c & 1] for c, at in enumerate(fixed)])
    return formula


def distinct_points(sample: Sample, label: bool) -> list[int]:
    return list(dict.fromkeys(sample.points(label)))
