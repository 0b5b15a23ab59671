"""A search checks a map on all witnesses of an instance, where it can read the map."""

import networkx as nx
import pytest

from reductions import Reduction, problems, verify

SIZE = 24
RARE = frozenset(range(0, SIZE, 2)) ^ {1, 4, 9}


class Same(Reduction):
    source = target = problems.VertexCover

    def construct(self, instance):
        return instance

    def forward(self, instance, cover):
        return cover

    def backward(self, instance, cover):
        return cover


def spoilt(self, instance, cover):
    return set() if cover == RARE else cover


class RareForward(Same):
    forward = spoilt


class RareBackward(Same):
    backward = spoilt


class Unreadable(Same):
    def forward(self, instance, cover):
        with memoryview(b""):
            return set() if cover == RARE else cover


class Remembering(Same):
    seen = []  # noqa: RUF012

    def forward(self, instance, cover):
        self.seen.append(cover)
        assert all(type(x) is set for x in self.seen)
        return cover


def search(reduction):
    """Three quarters of the 2^24 sets are covers."""
    graph = nx.empty_graph(SIZE)
    graph.add_edge(0, 1)

    class Given(reduction):
        def examples(self):
            return [problems.VertexCover(graph, SIZE)]

        def accepts(self, instance):
            return len(instance.graph) == SIZE and list(instance.graph.edges) == [(0, 1)]

    return verify(Given, exhaustive=0, jobs=1)


@pytest.mark.parametrize(("wrong", "kind"), [(RareForward, "forward"), (RareBackward, "backward")])
def test_a_map_that_is_wrong_on_one_witness_in_millions(wrong, kind):
    found = search(wrong).counterexample
    assert found.kind == kind
    assert (found.witness if kind == "forward" else found.target_witness) == RARE


def test_a_right_map_is_counted():
    result = search(Same)
    assert result.to_json()["mapped_by_solver"] == result.tally.fully_mapped == result.tally.yes > 0


@pytest.mark.parametrize("reduction", [Unreadable, Remembering])
def test_a_map_that_cannot_be_read_is_only_sampled(reduction):
    result = search(reduction)
    assert result.counterexample is None
    assert result.tally.yes > result.tally.fully_mapped == 0


def test_the_count_is_the_same_on_any_number_of_cores():
    one, two = (verify(Same, random=40, size=14, jobs=jobs).tally for jobs in (1, 2))
    assert one.mapped_by_solver == two.mapped_by_solver > 0
    assert one.work == two.work
