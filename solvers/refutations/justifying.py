"""Find the steps that make a no-instance's formula unsatisfiable, and easy to refute."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from reductions.instances.logic.circuit import Circuit
from reductions.instances.logic.values import Truth
from reductions.instances.sample import Sample
from reductions.solvers.methods.cliques import grow_clique
from reductions.solvers.methods.coloring import Colouring
from reductions.solvers.methods.subcubes import SubcubeCover
from reductions.solvers.query import Query
from reductions.solvers.refutations.floors import hitting_steps
from reductions.solvers.refutations.trusted import encodings
from reductions.solvers.refutations.trusted.coloring import distinct_points
from reductions.solvers.refutations.trusted.plain import verifier_circuit
from reductions.solvers.refutations.trusted.rejection import Steps
from reductions.solvers.run import Run
from reductions.solvers.tuned.threshold_fit import Fitter

_ORDERED_ITEMS = 24
_FULL_CLIQUE_WORK = 200_000


def justify(instance: Any, run: Run) -> Steps:
    encoding = encodings.STRONGER.get(type(instance), encodings.PLAIN)
    if encoding == encodings.PLAIN:
        steps = circuit_steps(*verifier_circuit(instance, run.budget.spend), run)
    elif encoding == encodings.COLOURING:
        items, conflicts, k = encodings.as_colouring(instance)
        steps = _symmetry_steps(Colouring(items, conflicts, run), k, run)
    elif encoding == encodings.SUBCUBES:
        steps = _subcube_steps(instance.sample, encodings.covered_label(instance), instance.k, run)
    elif encoding == encodings.COVER:
        steps = hitting_steps(*encodings.as_cover(instance), run)
    else:
        steps = _threshold_steps(instance.sample, instance.k, run)
    return {"encoding": encoding} | steps


def circuit_steps(circuit: Circuit, truths: Sequence[Truth], run: Run) -> Steps:
    """The conflicts that a solver needs to rule out all real weights."""
    if not circuit.thresholds:
        return {"farkas": []}
    query = Query(circuit, truths, run)
    query.solve()
    places = [{x: place for place, x in enumerate(f.values)} for f in circuit.thresholds]
    return {
        "farkas": [
            {
                "function": function,
                "points": [places[function][point] for point, _, _ in conflict],
                "labels": [int(label) for _, label, _ in conflict],
                "multipliers": [multiplier for _, _, multiplier in conflict],
            }
            for function, conflict in query.conflicts
        ]
    }


def _symmetry_steps(colouring: Colouring, k: int, run: Run) -> Steps:
    clique, neighbours = colouring.clique[: k + 1], colouring.neighbours
    return {
        "clique": clique,
        "order": _most_linked(clique, neighbours, run) if len(clique) + 1 < k else [],
        "full_cliques": _full_cliques(neighbours, k, run) if len(clique) == k > 3 else [],
    }


def _most_linked(clique: list[int], neighbours: Sequence[set[int]], run: Run) -> list[int]:
    """Each next item has the most conflicts with those before it."""
    chosen, left, order = set(clique), set(range(len(neighbours))) - set(clique), []
    for _ in range(min(len(left), _ORDERED_ITEMS)):
        run.budget.spend(len(left))
        order.append(max(left, key=lambda v: (len(neighbours[v] & chosen), len(neighbours[v]))))
        chosen.add(order[-1])
        left.remove(order[-1])
    return order


def _full_cliques(neighbours: Sequence[set[int]], k: int, run: Run) -> list[list[int]]:
    uncovered, cliques = list(map(set, neighbours)), []
    stop_at = run.budget.spent + _FULL_CLIQUE_WORK
    for item, others in enumerate(uncovered):
        while len(others) >= k - 1 and run.budget.spent < stop_at:
            cliques.append(grow_clique(item, others, neighbours, run.budget)[:k])
            for member in cliques[-1]:
                uncovered[member].difference_update(cliques[-1])
    return [clique for clique in cliques if len(clique) == k]


def _subcube_steps(sample: Sample, label: bool, k: int, run: Run) -> Steps:
    cover = SubcubeCover(sample, label, run)
    place = {point: i for i, point in enumerate(distinct_points(sample, not label))}
    steps = _symmetry_steps(cover.colouring, k, run)
    settled = len(steps["clique"]) > k
    used: Iterable[Any] = combinations(sorted(steps["clique"]), 2) if settled else cover.conflicts
    return steps | {
        "spanned": [[list(members), place[cover.conflicts[members]]] for members in used],
        "kept_out": [] if settled else [place[point] for point in cover.unlisted],
    }


def _threshold_steps(sample: Sample, k: int, run: Run) -> Steps:
    fitter = Fitter(sample, run)
    fitter.within(k)
    weights = list(Counter(sample.examples).values())
    farkas = [{"examples": list(x), "multipliers": list(x.values())} for x in fitter.conflicts]
    return {"farkas": farkas} | hitting_steps(fitter.conflicts, weights, k, run)
