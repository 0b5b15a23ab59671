"""The benchmark's encodings still run, and its brute force can tell a finding from none."""

import networkx as nx
import pytest

from benchmarks.encoders import SHIPPED, is_confirmed
from reductions import check, problems, verify
from reductions.catalog.finding import find_reductions

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
ENCODINGS = {type(x).__name__: x for x in find_reductions(str(SHIPPED))}


@pytest.mark.parametrize("name", sorted(ENCODINGS.keys() - {"DwaveMinVertexColor"}))
def test_holds_on_a_quick_search(name):
    result = verify(ENCODINGS[name], random=24, size=4, jobs=1)
    assert not result.counterexample and result.tally.yes, str(result)


def test_brute_force_confirms_a_real_finding_only():
    graph = nx.path_graph(2)
    for name, instance, members in [
        ("DwaveClique", problems.Clique(graph, 0), {"backward": lambda *_: set()}),
        (
            "CnfgenColoring",
            problems.Coloring(graph, 2),
            {"graph": lambda *_: nx.empty_graph([1, 2])},
        ),
    ]:
        broken = type("Broken", (type(ENCODINGS[name]),), members)()
        found = check(broken, instance, jobs=1).counterexample
        assert is_confirmed(broken, found) and not is_confirmed(ENCODINGS[name], found)
