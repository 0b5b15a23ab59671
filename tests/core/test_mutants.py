"""A broken construction or map is caught by the search and refuted by the proof."""

import pytest

from reductions import InputError, prove, verify
from tests.core.mutants import seeded_mutants

MUTANTS = seeded_mutants(70)


@pytest.mark.parametrize("code", [code for _, code in MUTANTS], ids=[name for name, _ in MUTANTS])
def test_caught_or_equivalent(code, tmp_path):
    file = tmp_path / "mutant.py"
    file.write_text(code)
    found = verify(
        file, exhaustive=2 if "ThreeSat" in code else 3, witnesses=16, jobs=1
    ).counterexample
    try:
        if found is None:
            assert [prove(file, size, jobs=1).verdict for size in (4, 6)] == ["holds", "holds"]
            return
        k = found.instance.k if found.instance.problem_name == "coloring" else None
        assert prove(file, found.size, k=k, sets=3, jobs=1).verdict == "violated"
    except InputError as error:
        # Only code that raises on every input, known or unknown, is excused.
        assert "cannot be read" in str(error)
        assert found.kind == "error"
