"""How many of the wrong reductions in slips/ the default search catches, and how soon.

They are model-written. Each gives an instance on which it is wrong, which the search is not shown.
"""

import argparse
from pathlib import Path

from reductions import check, verify
from reductions.catalog.finding import find_reductions

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
seed, verdicts = parser.parse_args().seed, []
for file in sorted(Path(__file__).with_name("slips").glob("*.py")):
    for slip in find_reductions(str(file)):
        assert check(slip, slip.bad(), witnesses=64).verdict == "violated", slip.name
        result = verify(slip, seed=seed)
        verdicts.append(result.verdict)
        print(f"{type(slip).__name__:36} {result.verdict:10} {result.seconds:5.1f} s", flush=True)
print(f"caught {verdicts.count('violated')} of {len(verdicts)}")
