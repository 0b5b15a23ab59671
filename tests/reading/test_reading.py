"""What is read must be what Python does."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from reductions.instances.errors import UnknownValueError
from reductions.instances.logic.circuit import Circuit
from reductions.instances.logic.values import Bit
from reductions.instances.reading.running import read
from reductions.solvers.budget import OutOfBudget
from tests.reading.programs import compiled, difference, program_for

IMPORTS, *AWKWARD = Path(__file__).with_name("awkward.txt").read_text().split("# ---")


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


@pytest.mark.parametrize("number", range(len(AWKWARD)))
def test_aliases_views_and_hidden_state_are_exact_or_refused(number):
    with suppress(UnknownValueError):
        assert difference(IMPORTS + AWKWARD[number], number, samples=60) is None


def test_a_time_out_inside_a_call_is_not_read_as_an_error_of_the_code():
    class Slow:
        def __init__(self):
            raise OutOfBudget

    program = compiled("def program(a):\n    return a or bool(Slow())\n", {"Slow": Slow})
    circuit = Circuit()
    with pytest.raises(OutOfBudget):
        read(circuit, program, [Bit.fresh(circuit)])
