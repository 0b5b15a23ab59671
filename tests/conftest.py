import json
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from reductions import cli


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _private_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Users do not have the checkout, with its instances/ and solvers/, on their path.
    monkeypatch.setattr(sys, "path", [x for x in sys.path if x != str(Path(__file__).parents[1])])
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))


@pytest.fixture
def run(capfd):
    """Run a command in this process."""

    def run_command(*arguments):
        capfd.readouterr()
        status = cli.run([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return run_command


# A shell's background job ignores Ctrl-C, as would each command that a test then interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)
