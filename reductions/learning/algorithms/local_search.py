"""Good hypotheses, found quickly and without a guarantee, for the exact methods to start from."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import numpy as np

from reductions.instances.hypotheses import ClauseClassifier, Dnf, Term, Threshold
from reductions.learning.algorithms.examples import Examples
from reductions.solvers.budget import Budget, OutOfBudget
from reductions.solvers.methods.monomial_search import better_monomials
from reductions.solvers.methods.row_sets import RowSets, row_set

_NOISE = 0.01
_WORK_PER_TERM = 5_000
_MOST_CELLS = 4_000_000
_MOST_WEIGHTS = 1_000
"""Past this many, a Newton step takes too long."""


def improving_dnfs(examples: Examples, k: int, budget: Budget, rng: Random) -> Iterator[Dnf]:
    """Refit one term at a time to the rows that the others reject. When stuck, upset a term.

    Yields the best so far after each pass over the terms, without end.
    """
    sets, positives = RowSets(examples.rows), row_set(examples.labels)
    terms: dict[int, Term] = {}
    best, fewest = terms, len(examples) + 1
    # Enough to reach a leaf of the search, however long the sample.
    work = _WORK_PER_TERM + len(sets.of) * len(examples) / 200
    while True:
        before = (sets.of_any(terms.values()) ^ positives).bit_count()
        for place in rng.sample(range(k), k):
            free = sets.everyone ^ sets.of_any(t for i, t in terms.items() if i != place)
            own = sets.of_any([terms[place]] if place in terms else [])
            errors = ((own ^ positives) & free).bit_count()
            with suppress(OutOfBudget), budget.limited(work=work):
                found = better_monomials(sets, free & positives, free & ~positives, errors, budget)
                for term in found:
                    terms = terms | {place: term}
            if not budget.seconds_left:
                break
        errors = (sets.of_any(terms.values()) ^ positives).bit_count()
        if errors <= fewest:
            best, fewest = terms, errors
        yield Dnf(list(best.values()))
        budget.spend(20 * k)
        if errors == before:
            literals = rng.sample(list(sets.of), min(rng.randint(1, 3), len(sets.of)))
            terms = best | {rng.randrange(k): Term.of(literals)}


def walked_assignment(examples: Examples, budget: Budget, rng: Random) -> ClauseClassifier:
    """From each variable's commoner sign, flip variables of wrong examples when that costs nothing,
    and now and then when it does."""
    listed = list(examples.copies.items())
    places = defaultdict(set)
    votes: Counter[int] = Counter()
    for place, ((clause, label), copies) in enumerate(listed):
        for literal in clause:
            places[abs(literal)].add(place)
            votes[literal if label else -literal] += copies
    true = {v if votes[v] > votes[-v] else -v for v in range(1, examples.variables + 1)}

    def is_wrong(place: int) -> bool:
        clause, label = listed[place][0]
        return true.isdisjoint(clause) == label

    def change(variable: int) -> int:
        true.symmetric_difference_update((variable, -variable))
        amount = sum(listed[i][1] * (is_wrong(i) - (i in wrong)) for i in places[variable])
        true.symmetric_difference_update((variable, -variable))
        return amount

    wrong = set(filter(is_wrong, range(len(listed))))
    errors = fewest = sum(listed[place][1] for place in wrong)
    best, trail, waiting = set(true), set[int](), list[int]()
    with suppress(OutOfBudget), budget.limited(work=min(20_000 + 1_000 * len(listed), 5e6)):
        while wrong:
            waiting = waiting or rng.sample(list(wrong), len(wrong))
            if (place := waiting.pop()) not in wrong:
                continue
            variables = [abs(x) for x in listed[place][0][0]]
            budget.spend(5 + len(places[variables[0]]))
            amount, flipped = min((change(v), v) for v in variables)
            if rng.random() < _NOISE:
                amount = change(flipped := rng.choice(variables))
            elif amount > 0:
                continue
            errors += amount
            trail.symmetric_difference_update((flipped, -flipped))
            true.symmetric_difference_update((flipped, -flipped))
            wrong.difference_update(places[flipped])
            wrong.update(filter(is_wrong, places[flipped]))
            if errors < fewest:
                best ^= trail
                trail, fewest = set(), errors
    return ClauseClassifier({v: v in best for v in range(1, examples.variables + 1)})


def smoothed_thresholds(examples: Examples, budget: Budget) -> Iterator[Threshold]:
    """Logistic regression, which then cares less and less for the examples that it gets far wrong.

    Yields the weights of each stage, rounded coarsely and then finely.
    """
    if examples.variables > _MOST_WEIGHTS:
        return
    some = slice(None, None, 1 + examples.rows.size // _MOST_CELLS)
    signs = np.where(examples.labels[some], np.float32(1), np.float32(-1))[:, None]
    signed = np.hstack([examples.rows[some] * signs, -signs])
    weights = np.zeros(signed.shape[1])
    for leniency in (0, 0.01, 0.1, 0.3, 1, 1, 1, 1):
        ridge = np.eye(len(weights)) * (0.003 if leniency else 0.1)
        for _ in range(8):
            budget.spend(50 + signed.size * len(weights) / 5_000)
            right = (1 + np.tanh(signed @ weights.astype(np.float32) / 2)) / 2
            # The loss is -log(leniency + right), which levels off where the logistic loss climbs.
            care = right / (leniency + right) if leniency else 1
            pull = care * (1 - right)
            curvature = (signed.T * (pull * np.maximum(right, 0.25))) @ signed + ridge
            weights += np.linalg.lstsq(curvature, pull @ signed - ridge @ weights)[0]
        for largest in (3, 10, 100, 10_000):
            scale = largest / (abs(weights[:-1]).max(initial=0) or 1)
            *whole, threshold = (round(x * scale) for x in weights.tolist())
            yield Threshold(whole, threshold)
