"""What certifying and auditing cost, beside a plain check, in CPU seconds.

python -m benchmarks.certificates DATA, where DATA holds the public files in col/, cnf/, hgr/, vc/
"""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measuring import REDUCTIONS, measure

FILES = {
    "coloring-to-k-clause-cnf": (
        "col/myciel3.col col/myciel4.col col/myciel5.col col/queen5_5.col col/queen6_6.col "
        "col/anna.col col/huck.col col/miles250.col col/DSJC125.1.col col/le450_5a.col "
        "col/mulsol.i.1.col col/mug88_1.col col/1-FullIns_3.col col/R50_1g.col"
    ),
    "3sat-to-clause-assignment": "cnf/uuf50-01.cnf cnf/uuf100-01.cnf cnf/uuf200-01.cnf",
    "set-splitting-to-2-term-dnf": "hgr/exact_096.hgr",
    "vertex-cover-to-threshold-fit": "vc/karate.graph vc/dolphins.gml",
}


def cpu_seconds(*arguments):
    before = os.times()
    measured = measure([*REDUCTIONS, *arguments])
    after = os.times()
    if measured.status != 0:
        raise SystemExit(f"{arguments} ended with {measured.status}\n{measured.out}{measured.err}")
    return sum(getattr(after, x) - getattr(before, x) for x in ("children_user", "children_system"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print("| File | check | check --certify | audit | Ratio | Bundle, KB |")
    print("| --- | --- | --- | --- | --- | --- |")
    ratios = []
    for reduction, files in FILES.items():
        for file in files.split():
            with tempfile.TemporaryDirectory() as bundle:
                command = "check", reduction, data / file, "--jobs", 1
                plain = cpu_seconds(*command)
                certified = cpu_seconds(*command, "--certify", bundle)
                audited = cpu_seconds("audit", bundle)
                size = sum(part.stat().st_size for part in Path(bundle).iterdir())
            ratios.append((certified + audited) / plain)
            times = " | ".join(f"{x:.2f}" for x in (plain, certified, audited))
            row = f"| `{Path(file).name}` | {times} | {ratios[-1]:.1f} | {size / 1000:,.0f} |"
            print(row, flush=True)
    print(f"\nRatio: {geometric_mean(ratios):.2f} by geometric mean, {max(ratios):.2f} at most")


if __name__ == "__main__":
    main()
