"""Wrong reductions that people have published, written as a user would."""

from pathlib import Path

import pytest

from reductions import verify

ROOT = Path(__file__).parents[2]
CASES = [
    ("examples/path_to_cycle.py:Faulty", "unsound", 4),
    ("tests/faulty/induced_forests.py:Faulty", "unsound", 4),
    ("examples/subset_sum_to_knapsack.py:Faulty", "unsound", 1),
    ("tests/faulty/consecutive_ones.py:Faulty", "unsound", 4),
    ("tests/faulty/consecutive_ones.py:FaultyBackward", "backward", 4),
    ("tests/faulty/intervals.py:Faulty", "unsound", 1),
    ("tests/faulty/monochromatic_triangle.py:Faulty", "unsound", 1),
    ("tests/faulty/cycle_to_path.py:Faulty", "incomplete", 4),
    ("examples/cover_to_dominating_set.py:Faulty", "incomplete", 1),
    ("tests/faulty/cover_to_cycle.py:Faulty", "incomplete", 3),
    ("tests/faulty/circuit_sat.py:Faulty", "error", 1),
    ("examples/tidy_backward_map.py:Faulty", "backward", 3),
]
REPAIRED = {
    "examples/path_to_cycle.py": 4,
    "examples/cover_to_dominating_set.py": 4,
    "examples/tidy_backward_map.py": 3,
    "tests/faulty/intervals.py": 2,
    "tests/faulty/cycle_to_path.py": 5,
    "tests/faulty/cover_to_cycle.py": 3,
    "tests/faulty/circuit_sat.py": 1,
}


@pytest.mark.parametrize(("name", "kind", "size"), CASES)
def test_caught_and_replayed(name, kind, size, run):
    first = run("verify", f"{ROOT}/{name}", "--json")
    found = first.json["results"][0]["counterexample"]
    assert (first.status, found["kind"], found["size"]) == (1, kind, size)
    if kind in ("unsound", "incomplete"):
        assert found["evidence"] == "refuted by both PySAT and OR-Tools"
    again = run(*found["replay"].split()[1:], "--json")
    assert (again.status, again.json["results"][0]["counterexample"]["kind"]) == (1, kind)
    assert run("check", f"{ROOT}/{name}", found["file"], "--json").json["verdict"] == "violated"


@pytest.mark.parametrize(("file", "size"), REPAIRED.items())
def test_the_corrected_version_passes(file, size):
    result = verify(f"{ROOT}/{file}:Corrected", size=size, witnesses=4)
    assert result.verdict == "holds"
