"""Every command and its Python form: on a small input, a large one, and ten times that.

The inputs are made here from a seed, and no solver was tuned on them. For commands whose work is
exponential in N, the three values of N give about such steps in work.
"""

# The table of cases is easier to read with one case to a line.
# ruff: noqa: E501

import argparse
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from random import Random

import networkx as nx

from benchmarks.measuring import REDUCTIONS, measure
from reductions import Sample, problems, write_instance

COVER, COLORING = "vertex-cover-to-threshold-fit", "coloring-to-k-clause-cnf"
SPLITTING, THREE_SAT = "set-splitting-to-2-term-dnf", "3sat-to-clause-assignment"


def network(n):
    return problems.VertexCover(nx.powerlaw_cluster_graph(n, 2, 0.6, seed=n), 0), "in.col"


def formula(n):
    rng = Random(n)
    clauses = [[rng.choice((v, -v)) for v in rng.sample(range(1, n + 1), 3)] for _ in range(3 * n)]
    return problems.ThreeSat(n, clauses), "in.cnf"


def sets(n):
    rng = Random(n)
    return problems.SetSplitting(n, [rng.sample(range(n), 4) for _ in range(2 * n)]), "in.hgr"


def table(rows):
    """Labelled by a threshold function of 20 variables."""
    rng = Random(rows)
    points = [rng.getrandbits(20) for _ in range(rows)]
    examples = [(x, 2 * (x & 255).bit_count() > (x >> 8).bit_count() + 1) for x in points]
    return problems.ThresholdFit(Sample(20, examples), 0), "in.csv"


def read(problem, file):
    return f"read_instance(problems.{problem}, '{file}').instance"


GRAPH, COLOURS = read("VertexCover", "in.col"), read("Coloring", "in.col")
FORMULA, SETS = read("ThreeSat", "in.cnf"), read("SetSplitting", "in.hgr")
SAMPLE = read("ThresholdFit", "in.csv")

# What makes the input, three values of N, the command, the Python form, and a command to run first.
CASES = [
    (network, (100, 10**4, 10**5), "solve vertex-cover in.col", f"solve({GRAPH}, optimum=True)"),
    (network, (100, 10**4, 10**5), "solve coloring in.col", f"solve({COLOURS}, optimum=True)"),
    (formula, (100, 10**4, 10**5), "solve 3sat in.cnf", f"solve({FORMULA})"),
    (table, (100, 2000, 20_000), "solve threshold-fit in.csv", f"solve({SAMPLE}, optimum=True)"),
    (network, (50, 1000, 10**4), f"check {COVER} in.col", f"check('{COVER}', {GRAPH}, optimum=True)"),
    (network, (50, 1000, 10**4), f"check {COLORING} in.col", f"check('{COLORING}', {COLOURS}, optimum=True)"),
    (sets, (50, 1000, 10**4), f"check {SPLITTING} in.hgr", f"check('{SPLITTING}', {SETS})"),
    (formula, (100, 10**4, 10**5), f"check {THREE_SAT} in.cnf", f"check('{THREE_SAT}', {FORMULA})"),
    (network, (50, 1000, 10**4), f"reduce {COLORING} in.col -o out.csv", f"write_instance(reduce('{COLORING}', {COLOURS}), 'out.csv')"),
    (network, (50, 1000, 10**4), f"check {COLORING} in.col --certify out", f"certify(check('{COLORING}', {COLOURS}, optimum=True), 'out')"),
    (network, (50, 1000, 10**4), "audit made", "audit('made')", f"check {COLORING} in.col --certify made"),
    (None, (100, 2000, 20_000), f"verify {COLORING} --random N", f"verify('{COLORING}', random=N)"),
    (None, (10, 32, 100), f"prove {COLORING} --size N", f"prove('{COLORING}', N)"),
    (None, (200, 10**4, 10**5), "generate 3sat --size N -o out.cnf", "generation.generate('3sat', N).write('out.cnf')"),
    (None, (400, 10**4, 10**5), "generate hamiltonian-cycle --size N -o out.col", "generation.generate('hamiltonian-cycle', N).write('out.col')"),
    (None, (2, 20, 200), "hardness made --solver kissat", "generation.time_suite('made', solvers=['kissat'], jobs=None)", "generate 3sat --size 60 --count N -o made"),
    (None, (4, 13, 40), f"prove {COVER} --size N --certify out", f"certify(prove('{COVER}', N), 'out')"),
    (None, (20, 200, 2000), "verify max-cut-to-qubo --random N --size 10", "verify('max-cut-to-qubo', random=N, size=10)"),
    (None, (1,), "path 3sat threshold-fit --prove", "path('3sat', 'threshold-fit', prove=True)"),
    (None, (2, 20, 200), "hardness 3sat --size 50 --samples N", "generation.hardness('3sat', sizes=[50], samples=N)"),
    (formula, (100, 10**4, 10**5), "export 3sat in.cnf -o out.mps", f"generation.export({FORMULA}, 'out.mps')"),
    (formula, (100, 10**4, 10**5), "decode made.cnf.map.json model", "generation.decode('made.cnf.map.json', 'model')", "export 3sat in.cnf -o made.cnf"),
    (None, (10, 100, 1000), "lemmas anthony-11.3 --random N", "check_lemmas('anthony-11.3', random=N)"),
    (table, (100, 10**4, 10**5), "learn threshold in.csv", "learning.learn('threshold', 'in.csv')"),
    (table, (100, 10**4, 10**5), "predict made.json in.csv", "learning.predict('made.json', 'in.csv')", "learn threshold in.csv -o made.json"),
    (None, (30, 90, 120), "separation --size N", "learning.separation(sizes=[N])"),
    (None, (2, 3, 4), "vcdim threshold --size N", "learning.vcdim('threshold', N)"),
    (None, (10, 1000, 10**4), "bounds monomial --size N --epsilon 0.1 --delta 0.1", "learning.bounds('monomial', N, epsilon=0.1, delta=0.1)"),
    (None, (1,), "path k-term-dnf", "path('k-term-dnf')"),
    (None, (1,), "list", "catalogue()"),
    (None, (1,), f"show {COVER}", f"describe('{COVER}')"),
    (None, (1,), "--help", "pass"),
]  # fmt: skip

TIMED = """
from time import perf_counter
from reductions import *
started = perf_counter()
{}
print(perf_counter() - started)
"""


def words(command, n):
    return shlex.split(re.sub(r"\bN\b", str(n), command))


def prepare(folder, make, n, first):
    if make:
        instance, name = make(n)
        write_instance(instance, folder / name)
    for command in first:
        measure([*REDUCTIONS, *words(command, n)], folder=folder)
    if (folder / "made.cnf").exists():
        from pysat.formula import CNF
        from pysat.solvers import Cadical195

        with Cadical195(CNF(from_file=folder / "made.cnf").clauses) as solver:
            solver.solve()
            (folder / "model").write_text(" ".join(map(str, solver.get_model())))


def timings(make, n, command, python, first, cap):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        prepare(folder, make, n, first)
        whole = measure([*REDUCTIONS, *words(command, n)], cap, folder)
        shutil.rmtree(folder / "out", ignore_errors=True)
        call = measure([sys.executable, "-c", TIMED.format(f"N = {n}\n{python}")], cap, folder)
    if (whole.status, call.status) != (0, 0):
        print(whole.err, call.err, file=sys.stderr)
        return f"status {whole.status} and {call.status}"
    return f"{whole.seconds:.2f} / {float(call.out):.2f} s, {whole.megabytes:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for commands")
    parser.add_argument("--cap", type=float, default=120)
    arguments = parser.parse_args()
    print("| Command | N | Small | Large | Ten times |\n| --- | --- | --- | --- | --- |")
    for make, sizes, command, python, *first in CASES:
        if re.search(arguments.only, command):
            cells = [timings(make, n, command, python, first, arguments.cap) for n in sizes]
            shown = ", ".join(f"{n:,}".replace(",", " ") for n in sizes) if len(sizes) > 1 else ""
            print(f"| `{command}` | {shown} | {' | '.join([*cells, '', ''][:3])} |", flush=True)


if __name__ == "__main__":
    main()
