"""The product beside the plain script, on the public colouring and vertex-cover files.

A case is a file at its optimum (a yes) or just past it (a no). Each is run as a process of its own.
The script is handed the graph already parsed, and is stopped at the cap.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measuring import REDUCTIONS, measure
from benchmarks.published import rows
from reductions import problems, read_instance

FUNCTIONS = {
    "chromatic_number": "coloring",
    "min_vertex_cover": "vertex_cover",
    "max_independent_set": "vertex_cover",
}
SLOW_SECONDS = 5
ENGINES = ("auto", "pysat", "ortools")


def cases(folder, only):
    for row in rows(folder, "core"):
        if row.quantity in FUNCTIONS and re.search(only, row.path.name):
            graph = read_instance(problems.VertexCover, row.path, drop_loops=True).instance.graph
            number = {vertex: place for place, vertex in enumerate(graph)}
            edges = [(number[u], number[v]) for u, v in graph.edges]
            best = int(row.answer)
            best = len(graph) - best if row.quantity == "max_independent_set" else best
            for k in (best, best - 1):
                yield row, k, k == best, [FUNCTIONS[row.quantity], len(graph), edges, k]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds answers.tsv and the files that it lists")
    parser.add_argument("--cap", type=float, default=60)
    parser.add_argument("--only", default="", help="a regular expression for file names")
    arguments = parser.parse_args()
    ratios, delays = [], {engine: [] for engine in ENGINES}
    print(f"{'case':28}{'script':>9}", *(f"{engine:>8}" for engine in ENGINES))
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch) / "job.json"
        for row, k, is_yes, call in cases(arguments.folder, arguments.only):
            job.write_text(json.dumps(call))
            plain = measure(
                [sys.executable, Path(__file__).with_name("plain.py"), job], arguments.cap
            )
            case, ours = f"{row.path.name} k={k}", {}
            for engine in ENGINES:
                command = [*REDUCTIONS, *row.command, "-k", k, "--engine", engine, "--json"]
                run = ours[engine] = measure(command, arguments.cap)
                if run.status is not None:
                    assert json.loads(run.out)["target"]["answer"] == ("yes" if is_yes else "no")
                delays[engine].append((run.seconds - plain.seconds, case))
            if plain.seconds > SLOW_SECONDS:
                ratios.append(plain.seconds / ours["auto"].seconds)
            capped = ">" if plain.status is None else " "
            times = (f"{run.seconds:8.2f}" for run in ours.values())
            print(f"{case:28}{capped}{plain.seconds:8.2f}", *times, flush=True)
    if ratios:
        print(
            f"On the {len(ratios)} cases where the script needs over {SLOW_SECONDS} s:",
            f"{geometric_mean(ratios):.0f}x by geometric mean, and {min(ratios):.0f}x at least.",
        )
    for engine, found in delays.items():
        slower = sum(delay > 0 for delay, _ in found)
        delay, case = max(found)
        print(f"{engine}: slower on {slower} of {len(found)}; at worst by {delay:.2f} s, on {case}")


if __name__ == "__main__":
    main()
