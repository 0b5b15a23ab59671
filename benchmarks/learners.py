"""Time the learners from arrays, in CPU seconds, and threshold fitting against a big-M model.

python -m benchmarks.learners [SEEDS]
"""

import os
import sys
from statistics import median
from time import process_time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from ortools.linear_solver import pywraplp

from reductions.learning import Classifier, learn

WEIGHT_BOUND = 100
SCIP_CAP_SECONDS = 120


def timed(function, *arguments, **options):
    started = process_time()
    result = function(*arguments, **options)
    return result, process_time() - started


def big_m_errors(rows, labels):
    """Weights from -100 to 100 with a margin of 1, and one switch that excuses each example."""
    scip = pywraplp.Solver.CreateSolver("SCIP")
    scip.SetTimeLimit(1000 * SCIP_CAP_SECONDS)
    *weights, threshold = (
        scip.NumVar(-WEIGHT_BOUND, WEIGHT_BOUND, "") for _ in range(rows.shape[1] + 1)
    )
    excused = [scip.BoolVar("") for _ in rows]
    for row, label, switch in zip(rows, labels, excused, strict=True):
        margin = sum(weights[place] for place in np.flatnonzero(row)) - threshold
        big_m = WEIGHT_BOUND * (int(row.sum()) + 1) + 1
        scip.Add((margin if label else -margin) + big_m * switch >= 1)
    scip.Minimize(sum(excused))
    return round(scip.Objective().Value()) if scip.Solve() == scip.OPTIMAL else None


def thresholds(seeds):
    print("50 random points in 8 dimensions\nseed  errors  ours  SCIP errors  SCIP  ratio")
    ours, theirs = [], []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        rows, labels = rng.random((50, 8)) < 0.5, rng.random(50) < 0.5
        result, seconds = timed(learn, "threshold", rows, labels)
        errors, scip_seconds = timed(big_m_errors, rows, labels)
        assert result.optimal and (errors is None or result.errors <= errors)
        ours.append(seconds)
        theirs.append(scip_seconds)
        print(
            f"{seed:4} {result.errors:7} {seconds:5.2f} {errors!s:>12} {scip_seconds:5.2f} "
            f"{scip_seconds / seconds:6.1f}",
            flush=True,
        )
    ratios = [b / a for a, b in zip(ours, theirs, strict=True)]
    print(f"ratio: median {median(ratios):.1f}, least {min(ratios):.1f}, ", end="")
    print(f"of the totals {sum(theirs) / sum(ours):.1f}")


def polynomial():
    rng = np.random.default_rng(0)

    def report(title, name, rows, labels):
        classifier, seconds = timed(Classifier(name, method="polynomial").fit, rows, labels)
        _, predicting = timed(classifier.predict, rows)
        assert classifier.result_.errors == 0
        print(f"{title:<52} fit {seconds:5.2f}  predict {predicting:5.2f}", flush=True)

    rows = rng.integers(2, size=(10**6, 100), dtype=np.uint8)
    labels = rows[:, 3] & rows[:, 40] & ~rows[:, 77] & 1
    report("monomial, 10^6 x 100, bytes", "monomial", rows, labels)
    report("monomial, 10^6 x 100, 64-bit integers", "monomial", rows.astype(np.int64), labels)
    report("monomial, 10^6 x 100, all positive", "monomial", rows, np.ones(len(rows), bool))
    for examples, bits in ((10**4, 50), (10**5, 50), (10**4, 150)):
        x = rng.random((bits, examples)) < 0.5
        labels = x[0] & x[1] | x[2] & ~x[3] | x[4] & x[5] & x[6]
        report(f"3-CNF, {examples:,} x {bits}", "3-cnf", x.T.copy(), labels)
    x = rng.random((10**4, 50)) < 0.5
    labels = x[:, :10].all(axis=1)
    report(f"3-CNF, 10,000 x 50, with {labels.sum()} positives", "3-cnf", x, labels)
    labels = (x - 0.5) @ rng.normal(size=50) > 0
    report("threshold by LP, 10,000 x 50", "threshold", x, labels)


if __name__ == "__main__":
    learn("threshold", [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])  # Loads the libraries.
    polynomial()
    thresholds(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
