"""What is read must be what Python does."""

from collections import Counter

import pytest

from reductions.instances.errors import UnknownValueError
from tests.reading.programs import difference, program_for


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_random_programs_agree_with_python():
    outcomes = Counter()
    for seed in range(400):
        source = program_for(seed)
        try:
            assert difference(source, seed, samples=12) is None, source
            outcomes["read"] += 1
        except UnknownValueError:
            outcomes["refused"] += 1
    assert outcomes["read"] > 300
