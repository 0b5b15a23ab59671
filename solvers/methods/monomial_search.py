"""The monomial with the fewest errors, by branch and bound on sets of rows."""

from collections.abc import Iterator
from itertools import accumulate
from operator import and_

from reductions.instances.hypotheses import Term
from reductions.solvers.budget import Budget
from reductions.solvers.methods.row_sets import RowSets

_Node = tuple[tuple[int, ...], int, int, list[int]]
"""Literals, the positives and the negatives that they accept, and literals that may be added."""


def better_monomials(
    sets: RowSets, positives: int, negatives: int, below: int, budget: Budget
) -> Iterator[Term]:
    """Monomials with ever fewer errors, all below a bound. Once it ends, none has fewer.

    Adding literals never wins back a positive, and never rejects a negative that satisfies all the
    literals still on offer. Those two counts bound every extension from below.
    """
    of, total = sets.of, positives.bit_count()
    step = 0.4 + sets.everyone.bit_length() / 4000

    def extensions(node: _Node) -> Iterator[_Node]:
        chosen, accepted, wrong, offered = node
        budget.spend(3 + step * len(offered))
        ranked = []
        for x in offered:
            lost = total - (accepted & of[x]).bit_count()
            if lost < below and (left := wrong & of[x]) != wrong:
                ranked.append((lost + left.bit_count(), lost, x))
        ranked.sort()
        literals = [x for _, _, x in ranked]
        stuck = list(accumulate((of[x] for x in reversed(literals)), and_, initial=wrong))
        for place, (_, lost, x) in enumerate(ranked):
            if lost + stuck[~place].bit_count() < below:
                yield (*chosen, x), accepted & of[x], wrong & of[x], literals[place + 1 :]

    stack: list[Iterator[_Node]] = [iter([((), positives, negatives, list(of))])]
    while stack:
        node = next(stack[-1], None)
        if node is None:
            stack.pop()
            continue
        chosen, accepted, wrong, _ = node
        if (errors := total - accepted.bit_count() + wrong.bit_count()) < below:
            below = errors
            yield Term.of(chosen)
        stack.append(extensions(node))
