"""Is deciding the sample about as quick as deciding its source, also when it is disguised?

The disguise shuffles the rows, and permutes and flips the coordinates.
"""

import argparse
from random import Random
from time import perf_counter

import numpy as np

from benchmarks.published import rows
from reductions import Sample, find_reduction, read_instance, reduce, solve


def disguised(instance, rng):
    if not hasattr(instance, "sample"):
        names = [
            0,
            *(
                rng.choice((v, -v))
                for v in rng.sample(range(1, instance.variables + 1), instance.variables)
            ),
        ]
        examples = [
            ([names[x] if x > 0 else -names[-x] for x in c], y) for c, y in instance.examples
        ]
        return instance.replace(examples=rng.sample(examples, len(examples)))
    sample, n = instance.sample, instance.sample.dimension
    order, flips = np.array(rng.sample(range(n), n)), rng.getrandbits(n)
    examples = []
    for point, label in rng.sample(sample.examples, len(sample)):
        digits = np.frombuffer(sample.digits(point).encode(), np.uint8)[order]
        examples.append((int(digits.tobytes(), 2) ^ flips, label))
    return instance.replace(sample=Sample(n, examples))


def timed(instance, optimum):
    started = perf_counter()
    solution = solve(instance, optimum=optimum)
    return perf_counter() - started, (solution.answer, solution.optimum)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds answers.tsv and the files that it lists")
    margins = []
    print(f"{'file':26}{'source':>8}{'sample':>8}{'disguised':>10}")
    for row in rows(parser.parse_args().folder, "core"):
        if row.command[0] == "check" and "," not in row.command[1]:
            reduction = find_reduction(row.command[1])
            loaded = read_instance(
                reduction.source, row.path, drop_loops="--drop-loops" in row.options
            )
            target = reduce(reduction, loaded.instance)
            instances = (loaded.instance, target, disguised(target, Random(0)))
            seconds, answers = zip(
                *(timed(x, not loaded.has_bound) for x in instances), strict=True
            )
            assert len(set(answers)) == 1
            margins.append((max(seconds[1:]) / (3 * seconds[0] + 1), row.path.name))
            print(
                f"{row.path.name:26}{seconds[0]:8.2f}{seconds[1]:8.2f}{seconds[2]:10.2f}",
                flush=True,
            )
    share, name = max(margins)
    print(f"At worst, on {name}, a sample takes {share:.0%} of (3 x the source's time + 1 s).")


if __name__ == "__main__":
    main()
