"""What a PySAT or OR-Tools user would write instead of this product: the yardstick for speed.

Each function builds one reduction, decides both sides with the textbook encoding on the fastest
stock engine for it, and returns the two answers. Nothing is checked, and no witness is mapped.
Run as a script, it reads ``[function, *arguments]`` as JSON from a file.
"""

import json
import sys
from pathlib import Path

from pysat.solvers import Cadical195

BIG = 1000  # A guessed bound on the weights, so that a "no" from the target proves nothing.


def satisfiable(clauses):
    with Cadical195(bootstrap_with=clauses) as solver:
        return solver.solve()


def cnf_consistency(n, accepted, rejected, k):
    """Points are sets of coordinates. Variable ``has(c, j, b)``: clause c is true when x_j = b."""

    def satisfiers(clause, ones):
        return [2 * (n * clause + j) + (j in ones) + 1 for j in range(n)]

    yield from (satisfiers(clause, ones) for ones in accepted for clause in range(k))
    last = 2 * n * k
    for ones in rejected:
        falsified = range(last + 1, last + k + 1)
        last += k
        yield list(falsified)
        for clause, chosen in enumerate(falsified):
            yield from ([-chosen, -literal] for literal in satisfiers(clause, ones))


def coloring(n, edges, k):
    has = [range(v * k + 1, v * k + k + 1) for v in range(n)]
    source = [list(colours) for colours in has]
    source += [[-has[u][c], -has[v][c]] for u, v in edges for c in range(k)]
    target = cnf_consistency(n, map(set, edges), [{v} for v in range(n)], k)
    return satisfiable(source), satisfiable(target)


def set_splitting(n, sets):
    source = [[side * (x + 1) for x in members] for members in sets for side in (1, -1)]
    everything = set(range(n))
    singles = [everything - {x} for x in range(n)]
    negation = cnf_consistency(n, [everything - set(members) for members in sets], singles, 2)
    return satisfiable(source), satisfiable(negation)


def three_sat(clauses):
    examples = [(tuple(clause), True) for clause in clauses]
    return satisfiable(clauses), satisfiable(point for point, _ in examples)


def fewest_threshold_errors(dimension, examples):
    from ortools.linear_solver import pywraplp

    scip = pywraplp.Solver.CreateSolver("SCIP")
    *weights, threshold = (scip.NumVar(-BIG, BIG, "") for _ in range(dimension + 1))
    errors = []
    for ones, positive in examples:
        errors.append(scip.BoolVar(""))
        excess = sum(weights[j] for j in ones) - threshold
        relief = (BIG * (len(ones) + 1) + 1) * errors[-1]
        scip.Add(excess + relief >= 0 if positive else excess - relief <= -1)
    scip.Minimize(sum(errors))
    scip.Solve()
    return round(scip.Objective().Value())


def vertex_cover(n, edges, k):
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    cover = [model.new_bool_var("") for _ in range(n)]
    for edge in edges:
        model.add_bool_or([cover[end] for end in edge])
    model.add(sum(cover) <= k)
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    examples = [((v, v + n), True) for v in range(n)]
    examples += [((u + copy, v + copy), False) for u, v in edges for copy in (0, n)]
    return solver.solve(model) != cp_model.INFEASIBLE, fewest_threshold_errors(2 * n, examples) <= k


if __name__ == "__main__":
    name, *arguments = json.loads(Path(sys.argv[1]).read_text())
    print(json.dumps(globals()[name](*arguments)))
