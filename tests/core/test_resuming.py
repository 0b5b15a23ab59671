import os
import signal
from pathlib import Path

import networkx as nx
import pytest

from reductions import (
    InputError,
    verify,
)
from reductions.search import checkpoint, plan
from tests.core.subjects import (
    COLORING,
    Complement,
    interrupted_after,
    on_a_triangle,
    outline,
    variant,
)


def test_a_worker_that_is_killed_once_changes_nothing(tmp_path):
    def die_once():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)

    survived = verify(on_a_triangle(die_once), exhaustive=4)
    assert (tmp_path / "died").exists()
    assert outline(survived) | {"unreached": []} == outline(verify(variant(), exhaustive=4))


@pytest.mark.parametrize("options", [{"exhaustive": 5}, {"size": 3}])
def test_resume_neither_loses_nor_repeats(options):
    calls = []
    whole = verify(Complement, witnesses=1, progress=lambda *told: calls.append(told), **options)
    with pytest.raises(KeyboardInterrupt):
        verify(Complement, witnesses=1, checkpoint=True, progress=interrupted_after(20), **options)
    later = []
    resumed = verify(
        Complement, witnesses=1, resume=True, progress=lambda *told: later.append(told), **options
    )
    assert outline(resumed) == outline(whole)
    assert len(later) == len(calls) - 20
    assert not list(Path(".state").rglob("*.json"))


def test_a_stream_resumes_only_on_the_same_input(monkeypatch):
    monkeypatch.setattr(plan, "_STREAM_BATCH", 4)
    monkeypatch.setattr(checkpoint, "_SECONDS_BETWEEN_SAVES", 0)
    lines = [nx.to_graph6_bytes(graph, header=False) for graph in nx.graph_atlas_g()[1:53]]
    file = Path("graphs.g6")
    file.write_bytes(b"".join(lines))
    with pytest.raises(KeyboardInterrupt):
        verify(COLORING, stream=file, checkpoint=True, progress=interrupted_after(5))
    file.write_bytes(b"".join(lines[::-1]))
    with pytest.raises(InputError, match="not the one"):
        verify(COLORING, stream=file, resume=True)
    file.write_bytes(b"".join(lines))
    result = verify(COLORING, stream=file, resume=True)
    assert result.tally.instances == sum(len(graph) + 1 for graph in nx.graph_atlas_g()[1:53])
    file.write_bytes(lines[5] + b"not a graph\n")
    with pytest.raises(InputError, match="line 2"):
        verify(COLORING, stream=file)
    with pytest.raises(InputError, match="not about a graph"):
        verify("3sat-to-clause-assignment", stream=file)
