"""A default search on each encoding in shipped.py, with every finding confirmed by brute force."""

import argparse
import resource
import warnings
from importlib.metadata import version
from itertools import product
from pathlib import Path
from random import Random

import networkx as nx
from pysat.solvers import Minisat22

from reductions import solve, verify
from reductions.catalog.finding import find_reductions

SHIPPED = Path(__file__).with_name("shipped.py")


def cpu_seconds():
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(x.ru_utime + x.ru_stime for x in used)


def source_witnesses(instance):
    return [x for x in instance.witness_shape.members(1 << 20) if instance.verify(x)]


def is_confirmed(encoding, found):
    """With none of our solvers, and the library's object in place of our copy of it."""
    instance = found.instance
    try:
        model = encoding.construct(instance)
    except Exception:
        return found.kind == "error"
    if encoding.preserves != "optimum":
        rows = product(*((x, -x) for x in range(1, model.nv + 1)))
        if model.nv > 20:
            with Minisat22(bootstrap_with=model.clauses) as solver:
                rows = list(solver.enum_models())
        models = [row for row in rows if all(set(row) & set(clause) for clause in model.clauses)]
        own = source_witnesses(instance)
        if found.kind == "backward":
            decoded = (encoding.backward(instance, {abs(x): x > 0 for x in row}) for row in models)
            return not all(map(instance.is_witness, decoded))
        return len(own) != len(models) if found.kind == "count" else bool(own) != bool(models)
    if hasattr(instance, "k"):
        feasible = (bool(source_witnesses(instance.replace(k=instance.k + x))) for x in (-1, 0, 1))
        assert list(feasible).count(True) == 2, "the counterexample's bound is not the optimum"
    rows = product(sorted(model.vartype.value), repeat=len(model.variables))
    samples = [dict(zip(model.variables, row, strict=True)) for row in rows]
    energies = model.energies(samples)
    ground = (x for x, energy in zip(samples, energies, strict=True) if energy == energies.min())
    return not all(instance.is_witness(encoding.backward(instance, x)) for x in ground)


def time_forty_variables(encodings):
    """Exact minima of QUBOs with 40 variables."""
    for density, name in product(
        (0.1, 0.25, 0.5), ("IndependentSet", "WeightedIndependentSet", "MaxCut")
    ):
        encoding, rng = encodings[f"Dwave{name}"], Random(0)
        graph = nx.gnp_random_graph(40, density, seed=0)
        weighted = {"WeightedIndependentSet": [graph], "MaxCut": [graph.edges]}.get(name, [])
        weights = ({x: rng.randint(1, 99) for x in keys} for keys in weighted)
        model, started = encoding.construct(encoding.source(graph, *weights, 0)), cpu_seconds()
        least = float(solve(model, optimum=True, jobs=1).optimum)
        print(f"{name} on G(40, {density}): {least:.6g}, in {cpu_seconds() - started:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="parts of the names of the classes to run")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore", DeprecationWarning)
    print(*(f"{x} {version(x)}" for x in ("cnfgen", "python-sat", "pindakaas", "dwave-networkx")))
    encodings = {type(x).__name__: x for x in find_reductions(str(SHIPPED))}
    time_forty_variables(encodings)
    for name, encoding in encodings.items():
        started = cpu_seconds()
        if any(part in name for part in options.only or [""]):
            result = verify(encoding, jobs=options.jobs)
            counts = f"{result.tally.instances:6,} instances, up to size {result.reached}"
            print(
                f"{name:32} {result.verdict:9} {cpu_seconds() - started:5.1f} s {counts}",
                flush=True,
            )
            if found := result.counterexample:
                print(found, f"Brute force confirms it: {is_confirmed(encoding, found)}", sep="\n")
            elif result.doubt:
                print(result.doubt)


if __name__ == "__main__":
    main()
