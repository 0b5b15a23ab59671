"""Reproduce the figures of the hard instances in docs/performance.md.

python -m benchmarks.hard_instances targets|families|cnfgen|effort|through|tuned|scale [PROBLEM]
The comparison with CNFgen needs the extra: pip install ".[benchmarks]"
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from pysat.card import CardEnc, EncType

from reductions.catalog.registry import PAPER_REDUCTIONS
from reductions.generation import families, generate
from reductions.hard_instances.conflicts import SOLVERS, USUAL_SOLVERS, Effort, Median, measure
from reductions.instances.problems import Coloring, SetSplitting, ThreeSat
from reductions.solvers.budget import Budget
from reductions.solvers.decide import Solver

SEEDS = range(1, 10)
CAP = 100_000
TARGET_SIZES = {"3sat": 200, "coloring": 240, "set-splitting": 240, "vertex-cover": 200}
SMALL_SIZES = {"3sat": 120, "coloring": 150, "set-splitting": 150, "vertex-cover": 100}
"""Small enough that few runs reach the cap, so that the families can be ranked."""
THROUGH_SIZES = {"3sat": 150, "coloring": 200, "set-splitting": 180, "vertex-cover": 300}
SUFFIXES = {"3sat": "cnf", "coloring": "col", "set-splitting": "hgr", "vertex-cover": "gr"}

Instances = Callable[[int], Any]
Measure = Callable[[Any, str, int], Effort]


def plain(instance: Any, solver: str, seed: int, cap: int = CAP) -> Effort:
    return measure(instance, solver, Random(seed), cap)


def textbook(instance: Any, solver: str, seed: int, cap: int = CAP) -> Effort:
    """The usual encoding, in the order of the instance, which is already shuffled."""
    with SOLVERS[solver](bootstrap_with=textbook_clauses(instance)) as engine:
        engine.conf_budget(cap)
        answer = {True: "yes", False: "no", None: "unknown"}[engine.solve_limited()]
        return Effort(engine.accum_stats()["conflicts"] if answer != "unknown" else cap, answer)


def textbook_clauses(instance: Any) -> list[Any]:
    if isinstance(instance, ThreeSat):
        return list(instance.clauses)
    if isinstance(instance, SetSplitting):
        return [[sign * (x + 1) for x in members] for members in instance.sets for sign in (1, -1)]
    graph, k = instance.graph, instance.k
    if isinstance(instance, Coloring):
        colours = [range(v * k + 1, v * k + k + 1) for v in graph]
        clashes = (zip(colours[u], colours[v], strict=True) for u, v in graph.edges)
        return [*map(list, colours), *([-a, -b] for pairs in clashes for a, b in pairs)]
    counter = CardEnc.atmost([v + 1 for v in graph], k, encoding=EncType.seqcounter)
    return [[u + 1, v + 1] for u, v in graph.edges] + counter.clauses


def medians(instances: Instances, run: Measure = plain) -> list[Median]:
    """One for each solver. Once most seeds have reached the cap, the rest cannot change it."""
    found = []
    for solver in USUAL_SOLVERS:
        runs: list[Effort] = []
        for seed in SEEDS:
            if 2 * sum(effort.censored for effort in runs) <= len(SEEDS):
                runs.append(run(instances(seed), solver, seed))
        found.append(
            Median.of(runs if len(runs) == len(SEEDS) else [max(x for x in runs if x.censored)])
        )
    return found


def made(problem: str, size: int, seed: int, **options: Any) -> Any:
    return generate(problem, size, seed=seed, **options).instance


def uniformly_planted(problem: str, size: int, seed: int) -> Any:
    if problem != "vertex-cover":
        return made(problem, size, seed, family="planted")
    like = generate(problem, size, seed=seed).parameters
    return made(problem, size, seed, family="planted", k=like["k"], density=like["density"])


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def targets(problem: str) -> None:
    """The default yes-instances against uniform planting."""
    size = TARGET_SIZES[problem]
    for run in (plain, textbook):
        easy = medians(partial(uniformly_planted, problem, size), run)
        cap = max(CAP, *(20 * int(baseline.conflicts) for baseline in easy))
        hard = medians(partial(made, problem, size), partial(run, cap=cap))
        cells = [
            f"{low} | {high} | {'≥ ' * high.at_least}{high.conflicts // max(low.conflicts, 1):.0f}×"
            for low, high in zip(easy, hard, strict=True)
        ]
        row(f"{problem}, {size}", run.__name__, *cells)


def ranking(problem: str) -> None:
    """Every family, with each answer that it can give."""
    size = SMALL_SIZES[problem]
    for answer in ("yes", "no"):
        for family in families(problem):
            if answer in (family.answers or (answer,)):
                instances = partial(made, problem, size, family=family.name, answer=answer)
                row(f"{problem}, {size}", answer, family.name, *medians(instances))


def cnfgen(problem: str, effort: float = 20, cap: int = 300_000) -> None:
    """CNFgen's planted formulas at several densities, against ours without and with a search."""
    from cnfgen import RandomKCNF, RandomKXOR

    size = TARGET_SIZES[problem]

    def theirs(formula: Any, rows: int, seed: int) -> ThreeSat:
        rng = Random(f"assignment {seed}")
        hidden = [v * rng.choice((1, -1)) for v in range(1, size + 1)]
        return ThreeSat(size, list(formula(3, size, rows, seed, [hidden]).clauses()))

    run = partial(plain, cap=cap)
    for rows in (852, 1000):
        row(f"3-CNF, {rows} clauses", *medians(partial(theirs, RandomKCNF, rows), run))
    for rows in (185, 200, 225, 250):
        row(f"3-XOR, {rows} equations", *medians(partial(theirs, RandomKXOR, rows), run))
    row("xor", *medians(partial(made, problem, size), run))
    searched = {seed: made(problem, size, seed, effort=effort) for seed in SEEDS}
    row(f"xor, --effort {effort}", *medians(searched.__getitem__, run))


def searches(problem: str, effort: float = 5) -> None:
    """What a search gains for Glucose, which it does not use, at a size where runs finish."""
    size = SMALL_SIZES[problem]
    cells = []
    for options in ({}, {"effort": effort}):
        found = [made(problem, size, seed, **options) for seed in SEEDS]
        cells.append(Median.of([plain(x, "glucose", seed) for x in found for seed in range(3)]))
    row(f"{problem}, {size}", *cells)


def through(problem: str) -> None:
    """The tuned solvers' CPU seconds on samples, and on their sources."""
    [reduction] = [name for name in PAPER_REDUCTIONS if name.startswith(problem)]
    size, seconds = THROUGH_SIZES[problem], []
    for seed in SEEDS:
        sample = generate(problem, size, seed=seed, through=reduction)
        seconds.append([cpu_seconds(side.instance) for side in (sample.source, sample)])
    source, target = map(median, zip(*seconds, strict=True))
    row(f"{problem}, {size}", f"{source:.2f}", f"{target:.2f}", f"{target / source:.2f}")


def tuned(problem: str) -> None:
    """The tuned solver's CPU seconds on each family that plants a witness."""
    size = THROUGH_SIZES[problem]
    for family in families(problem):
        if "yes" in family.answers:
            seconds = (cpu_seconds(made(problem, size, x, family=family.name)) for x in SEEDS)
            row(f"{problem}, {size}", family.name, f"{median(seconds):.2f}")


def cpu_seconds(instance: Any) -> float:
    started = process_time()
    solution = Solver(budget=Budget(300)).decide(instance)
    if solution.answer != "yes":
        sys.exit(f"{instance!r} was not solved")
    return process_time() - started


def scale(problem: str) -> None:
    """CPU seconds and peak memory of the whole command."""
    for answer in ("yes", "no"):
        cells = []
        for size in (10_000, 30_000, 100_000):
            with TemporaryDirectory() as folder:
                file = Path(folder, f"instance.{SUFFIXES[problem]}")
                words = f"-m reductions generate {problem} --size {size} --answer {answer} -o"
                child = subprocess.Popen(
                    [sys.executable, *words.split(), file], stdout=subprocess.DEVNULL
                )
                _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"{words} failed")
            cells.append(f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss >> 10} MB")
        row(problem, answer, *cells)


TABLES = {
    "targets": targets,
    "families": ranking,
    "cnfgen": cnfgen,
    "effort": searches,
    "through": through,
    "tuned": tuned,
    "scale": scale,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("problems", nargs="*", metavar="PROBLEM")
    arguments = parser.parse_args()
    for name in ["3sat"] if arguments.table == "cnfgen" else arguments.problems or TARGET_SIZES:
        TABLES[arguments.table](name)
