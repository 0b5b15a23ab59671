"""Hard instances with known answers, their measured hardness, and encodings for outside solvers."""

from reductions.exchange.decoding import Decoded, decode
from reductions.exchange.exporting import Exported, export
from reductions.hard_instances.drawing import families
from reductions.hard_instances.errors import BrokenReduction, Undecided
from reductions.hard_instances.generated import Generated
from reductions.hard_instances.generating import generate
from reductions.hard_instances.suites import Suite, generate_suite
from reductions.hard_instances.sweep_result import HardnessResult
from reductions.hard_instances.sweeping import hardness

__all__ = [
    "BrokenReduction", "Decoded", "Exported", "Generated", "HardnessResult", "Suite", "Undecided",
    "decode", "export", "families", "generate", "generate_suite", "hardness",
]  # fmt: skip
