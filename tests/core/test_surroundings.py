"""A full disk, a closed stream or a missing home folder is no verdict."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
TALKATIVE = """
from reductions import Reduction, problems
print("loading")

class Same(Reduction):
    source = target = problems.VertexCover

    def construct(self, instance):
        print("constructing")
        return instance
"""


@pytest.mark.parametrize(
    ("redirection", "home", "status", "has_verdict"),
    [
        (">/dev/full 2>/dev/full", ".", 2, False),
        ("--json >/dev/full 2>&1", ".", 2, False),
        ("2>/dev/full", ".", 0, True),
        (">&- 2>&-", ".", 0, False),
        ("--resume", "/dev/null", 0, True),
    ],
)
def test_a_passing_search(redirection, home, status, has_verdict):
    Path("mine.py").write_text(TALKATIVE)
    environment = os.environ | {"HOME": home, "PYTHONPATH": str(ROOT)}
    del environment["XDG_STATE_HOME"]
    script = f'"$0" -m reductions verify mine.py --exhaustive 2 --jobs 1 {redirection}'
    done = subprocess.run(
        ["sh", "-c", script, sys.executable], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.startswith("holds")) == (status, has_verdict)
