"""The solver derived from a problem's definition, against a hand-written CP-SAT model.

Both get one core, and their CPU time includes building the model. A problem with a bound is
decided at its optimum and just past it. A run that reaches the cap counts as the cap.
The hand-written model gets the better of two levels of linearisation: at CP-SAT's default, one
worker leaves clauses out of its LP, and is very slow on covering problems.
"""

import argparse
from functools import partial
from itertools import permutations
from math import dist
from random import Random
from statistics import geometric_mean
from time import process_time

import networkx as nx
from ortools.sat.python import cp_model

from reductions.instances import problems
from reductions.instances.fields import AtMost, Distances, holders
from reductions.instances.hypotheses import Dnf, Term
from reductions.instances.problem import Problem, layout
from reductions.instances.sample import Sample
from reductions.instances.shapes import Permutation
from reductions.solvers.budget import Budget
from reductions.solvers.decide import Solver
from reductions.solvers.optimum import optimize


def bits(model, items):
    return {item: model.new_bool_var("") for item in items}


def vertex_cover(model, instance):
    x = bits(model, instance.graph)
    for u, v in instance.graph.edges:
        model.add_bool_or(x[u], x[v])
    model.add(sum(x.values()) <= instance.k)


def clique(model, instance):
    x = bits(model, instance.graph)
    for u, v in nx.non_edges(instance.graph):
        model.add_bool_or(~x[u], ~x[v])
    model.add(sum(x.values()) >= instance.k)


def coloring(model, instance):
    x = {v: bits(model, range(instance.k)) for v in instance.graph}
    for colours in x.values():
        model.add_exactly_one(colours.values())
    for u, v in instance.graph.edges:
        for c in range(instance.k):
            model.add_bool_or(~x[u][c], ~x[v][c])


def set_cover(model, instance):
    x = bits(model, range(len(instance.sets)))
    for places in holders(instance.elements, instance.sets).values():
        model.add_bool_or(x[i] for i in places)
    model.add(sum(x.values()) <= instance.k)


def exact_cover(model, instance):
    x = bits(model, range(len(instance.sets)))
    for places in holders(instance.elements, instance.sets).values():
        model.add_exactly_one(x[i] for i in places)


def three_sat(model, instance):
    x = bits(model, range(1, instance.variables + 1))
    for clause in instance.clauses:
        model.add_bool_or(x[v] if v > 0 else ~x[-v] for v in clause)


def knapsack(model, instance):
    x = list(bits(model, range(len(instance.items))).values())
    weights, values = zip(*instance.items, strict=True)
    model.add(cp_model.LinearExpr.weighted_sum(x, weights) <= instance.capacity)
    model.add(cp_model.LinearExpr.weighted_sum(x, values) >= instance.k)


def max_cut(model, instance):
    x, cut = bits(model, instance.graph), bits(model, instance.weights)
    for (u, v), edge in cut.items():
        model.add_bool_or(~edge, x[u], x[v])
        model.add_bool_or(~edge, ~x[u], ~x[v])
    model.add(sum(instance.weights[edge] * cut[edge] for edge in cut) >= instance.k)


def hamiltonian_cycle(model, instance):
    arcs = bits(model, instance.graph.to_directed().edges)
    model.add_circuit([(u, v, x) for (u, v), x in arcs.items()])


class Delivery(Problem):
    """A tour problem as a user would write it."""

    distances: Distances
    k: AtMost

    def witness(self):
        return Permutation(range(len(self.distances)))

    def verify(self, stops):
        legs = zip(stops, stops[1:] + stops[:1], strict=True)
        return sum(self.distances[u][v] for u, v in legs) <= self.k


def delivery(model, instance):
    arcs = bits(model, permutations(range(len(instance.distances)), 2))
    model.add_circuit([(u, v, x) for (u, v), x in arcs.items()])
    model.add(sum(instance.distances[u][v] * x for (u, v), x in arcs.items()) <= instance.k)


def towns(n, rng):
    places = [rng.choices(range(40), k=2) for _ in range(n)]
    return Delivery([[round(dist(a, b)) for b in places] for a in places], 0)


def k_term_dnf(model, instance):
    places = range(instance.sample.dimension)
    terms = [[bits(model, places), bits(model, places)] for _ in range(instance.k)]
    for point, label in instance.sample.examples:
        failing = [[term[point >> i & 1][i] for i in places] for term in terms]
        accepts = bits(model, range(instance.k) if label else ())
        for t, literals in enumerate(failing):
            if label:
                model.add_bool_and(~x for x in literals).only_enforce_if(accepts[t])
            else:
                model.add_bool_or(literals)
        if label:
            model.add_bool_or(accepts.values())


def sparse(n, degree, rng):
    return nx.gnm_random_graph(n, round(n * degree / 2), rng)


def sets(n, amount, width, rng):
    shuffled = rng.sample(range(n), n)
    planted = [shuffled[start : start + width] for start in range(0, n, width)]
    family = planted + [rng.sample(range(n), width) for _ in range(amount)]
    return rng.sample(family, len(family))


def formula(n, rng):
    triples = (rng.sample(range(1, n + 1), 3) for _ in range(round(4.26 * n)))
    return problems.ThreeSat(n, [[v * rng.choice((1, -1)) for v in triple] for triple in triples])


def items(n, rng):
    return problems.Knapsack([rng.choices(range(1, 1000), k=2) for _ in range(n)], 200 * n, 0)


def weighted_cut(n, rng):
    graph = sparse(n, 4, rng)
    return problems.MaxCut(graph, {edge: rng.randint(1, 5) for edge in graph.edges}, 0)


def dnf_sample(n, rng):
    terms = [Term.of(v * rng.choice((1, -1)) for v in rng.sample(range(1, n), 3)) for _ in range(3)]
    points = [rng.getrandbits(n) for _ in range(8 * n)]
    return problems.KTermDnf(Sample(n, [(x, Dnf(terms)(x)) for x in points]), 0)


CASES = [
    (vertex_cover, (30, 120), lambda n, rng: problems.VertexCover(sparse(n, 4, rng), 0)),
    (clique, (20, 70), lambda n, rng: problems.Clique(sparse(n, n / 2, rng), 0)),
    (coloring, (20, 150), lambda n, rng: problems.Coloring(sparse(n, 6, rng), 0)),
    (set_cover, (20, 70), lambda n, rng: problems.SetCover(n, sets(n, n, 5, rng)[2:], 0)),
    (exact_cover, (24, 120), lambda n, rng: problems.ExactCover(n, sets(n, 2 * n, 4, rng))),
    (three_sat, (30, 180), formula),
    (knapsack, (15, 150), items),
    (max_cut, (12, 45), weighted_cut),
    (
        hamiltonian_cycle,
        (10, 50),
        lambda n, rng: problems.HamiltonianCycle(nx.random_regular_graph(3, n, rng)),
    ),
    (delivery, (8, 18), towns),
    (k_term_dnf, (8, 30), dnf_sample),
]


def questions(instance):
    if layout(type(instance)).bound is None:
        return [instance]
    best = optimize(instance, Solver(), confirm=False)
    return [solution.instance for solution in (best.at, best.past) if solution]


def by_hand(write, level, instance, cap):
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    write(model, instance)
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, cap
    solver.parameters.linearization_level = level
    answers = {cp_model.OPTIMAL: "yes", cp_model.INFEASIBLE: "no"}
    return answers.get(solver.solve(model), "unknown")


def derived(engine, instance, cap):
    return Solver(engine, Budget(cap), tuned=False).decide(instance, confirm=False).answer


def timed(decide, instances, cap):
    answers, seconds = [], 0
    for instance in instances:
        started = process_time()
        answers.append(decide(instance, cap))
        seconds += cap if answers[-1] == "unknown" else process_time() - started
    return answers, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="auto", help="the derived solver's")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cap", type=float, default=20, help="seconds for one decision")
    arguments = parser.parse_args()
    warm_up = formula(5, Random(0))
    by_hand(three_sat, 1, warm_up, 1)
    derived("both", warm_up, 1)
    ratios = {"small": [], "large": []}
    print(f"{'problem':20}{'size':>5}{'derived':>11}{'by hand':>11}{'ratio':>8}")
    for write, sizes, draw in CASES:
        for scale, size in zip(ratios, sizes, strict=True):
            instances = questions(draw(size, Random(arguments.seed)))
            ours, our_time = timed(partial(derived, arguments.engine), instances, arguments.cap)
            theirs, their_time = timed(partial(by_hand, write, 2), instances, arguments.cap)
            other = timed(partial(by_hand, write, 1), instances, 4 * their_time + 0.1)
            if "unknown" not in other[0] and other[1] < their_time:
                theirs, their_time = other
            if any({a, b} == {"yes", "no"} for a, b in zip(ours, theirs, strict=True)):
                raise SystemExit(f"{write.__name__} at size {size}: {ours}, but {theirs} by hand")
            ratios[scale].append(our_time / their_time)
            print(
                f"{instances[0].problem_name:20}{size:5}{our_time:9.3f} s{their_time:9.3f} s"
                f"{ratios[scale][-1]:8.2f}",
                "(capped)" * ("unknown" in ours + theirs),
                flush=True,
            )
    ratios["all"] = ratios["small"] + ratios["large"]
    print("geometric mean:", ", ".join(f"{x} {geometric_mean(y):.2f}" for x, y in ratios.items()))


if __name__ == "__main__":
    main()
