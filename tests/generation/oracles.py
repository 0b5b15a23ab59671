"""Answers found from the definitions, without the project's verifiers or encodings."""

from itertools import combinations, product

from pysat.solvers import Minisat22


def holds(instance, witness):
    match instance.problem_name:
        case "3sat":
            return all(any(witness[abs(x)] == (x > 0) for x in c) for c in instance.clauses)
        case "set-splitting":
            return all(members & witness and members - witness for members in instance.sets)
        case "coloring":
            proper = all(witness[u] != witness[v] for u, v in instance.graph.edges)
            return proper and set(witness.values()) <= set(range(instance.k))
        case "vertex-cover":
            touched = all(u in witness or v in witness for u, v in instance.graph.edges)
            return touched and len(witness) <= instance.k


def size(instance):
    if instance.problem_name == "3sat":
        return instance.variables
    return len(instance.elements if instance.problem_name == "set-splitting" else instance.graph)


def brute_force(instance):
    items = range(size(instance))
    match instance.problem_name:
        case "3sat":
            rows = product((False, True), repeat=len(items))
            candidates = (dict(enumerate(row, start=1)) for row in rows)
        case "coloring":
            rows = product(range(instance.k), repeat=len(items))
            candidates = (dict(enumerate(row)) for row in rows)
        case _:
            sizes = range(len(items) + 1)
            candidates = (set(chosen) for n in sizes for chosen in combinations(items, n))
    return "yes" if any(holds(instance, candidate) for candidate in candidates) else "no"


def by_other_solvers(instance):
    match instance.problem_name:
        case "3sat":
            clauses = instance.clauses
        case "set-splitting":
            clauses = [[sign * (x + 1) for x in s] for s in instance.sets for sign in (1, -1)]
        case "coloring":
            k = instance.k
            clauses = [[v * k + c + 1 for c in range(k)] for v in instance.graph]
            clauses += [
                [-(u * k + c + 1), -(v * k + c + 1)]
                for u, v in instance.graph.edges
                for c in range(k)
            ]
        case "vertex-cover":
            return "yes" if smallest_cover(instance.graph) <= instance.k else "no"
    with Minisat22(bootstrap_with=clauses) as solver:
        return "yes" if solver.solve() else "no"


def smallest_cover(graph):
    import networkx as nx

    return len(graph) - nx.max_weight_clique(nx.complement(graph), weight=None)[1]
