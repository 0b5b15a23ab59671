"""The generator gives right and wrong uses of whatever it is asked for."""

import networkx as nx

from tests.snippets.generator import KINDS, attribute, function, method, operator, snippets
from tests.snippets.inputs import TYPICAL

SUBJECTS = [
    function(sorted),
    function(nx.has_path),
    method("append"),
    method("has_edge"),
    attribute("edges"),
    operator("{} in {}"),
]


def test_a_seed_decides_the_snippets():
    first, again, other = (list(map(str, snippets(SUBJECTS, seed, 6))) for seed in (1, 1, 2))
    assert first == again != other


def test_each_subject_has_uses_that_work_and_uses_that_fail():
    found = list(snippets(SUBJECTS, 0, 40))
    assert {x.kind for x in found} == set(KINDS)
    for subject in SUBJECTS:
        errors = {x: x.outcome(TYPICAL).error for x in found if x.subject == subject}
        assert not any(error for x, error in errors.items() if x.kind == "well-typed")
        assert any(errors.values())


def test_a_change_to_the_owner_is_returned():
    found = [x for x in snippets([method("add_node")], 0, 8) if x.kind == "well-typed"]
    assert found
    assert all(isinstance(x.outcome(TYPICAL).value[1], nx.Graph) for x in found)
