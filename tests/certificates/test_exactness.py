"""Whatever a verifier can read must count when an audit compares two instances."""

import json
from pathlib import Path

import networkx as nx
import pytest

from reductions import Problem, Reduction, Sample, audit, certify, check, solve
from reductions.fields import AtMost, Data, Graph
from reductions.instances.documents import to_document
from reductions.instances.problem import differ_only_in_bound
from reductions.logic import has
from reductions.shapes import Subset


class Priced(Problem):
    """Buy the only item, at a price that ``price`` reads from the instance."""

    graph: Graph
    sample: Sample
    data: Data
    k: AtMost

    def witness(self):
        return Subset(["item"])

    def verify(self, chosen):
        return has(chosen, "item") & (self.k >= 3 - sum(cheap(self) for cheap in DISCOUNTS))


DISCOUNTS = [
    lambda x: "off" in x.graph.nodes[0],
    lambda x: "off" in x.graph.edges[0, 1],
    lambda x: "off" in x.graph.graph,
    lambda x: next(iter(x.graph)) == 1,
    lambda x: x.sample.names[0] == "off",
    lambda x: x.data[0] is True,
    lambda x: isinstance(x.data[0], float),
    lambda x: next(iter(x.data[1])) == "b",
]


def priced(k, vertex=(), edge=(), whole=(), order=(0, 1), name="a", flag=1, keys="ab"):
    graph = nx.Graph(**dict(whole))
    graph.add_nodes_from(order, **dict(vertex))
    graph.add_edge(0, 1, **dict(edge))
    return Priced(graph, Sample(1, [], [name]), (flag, dict.fromkeys(keys)), k)


OFF = {"off": 1}
CHEAPER = [
    {"vertex": OFF},
    {"edge": OFF},
    {"whole": OFF},
    {"order": (1, 0)},
    {"name": "off"},
    {"flag": True},
    {"flag": 1.0},
    {"keys": "ba"},
]


@pytest.mark.parametrize("change", CHEAPER, ids=str)
def test_a_swapped_instance_gives_no_false_optimum(change):
    assert certify(solve(priced(0, **change), optimum=True), "true").audit.optima[0].value == 2
    assert certify(solve(priced(0), optimum=True), "out").audit.optima[0].value == 3
    Path("out/instance.json").write_text(json.dumps(to_document(priced(3, **change), {"item"})))
    assert "is not a no for the instance" in audit("out", problem=Priced).reason
    assert "not at its optimum" in audit("out", problem=Priced, upgrade="new").reason


@pytest.mark.parametrize("change", CHEAPER, ids=str)
def test_a_round_trip_tells_its_two_sides_apart(change):
    class Discount(Reduction):
        source = target = Priced

        def construct(self, instance):
            return priced(instance.k, **change)

    [trip] = certify(check(Discount, priced(3)), "out").audit.round_trips
    assert (trip.source.name, trip.target.name) == ("source", "target")
    Path("out/target.json").write_bytes(Path("out/source.json").read_bytes())
    assert "is not what" in audit("out", reduction=Discount).reason


@pytest.mark.parametrize("change", CHEAPER, ids=str)
def test_a_search_carries_no_answer_over_to_other_data(change):
    assert differ_only_in_bound(priced(2, **change), priced(3, **change))
    assert not differ_only_in_bound(priced(2, **change), priced(3))


def test_a_subclass_cannot_bring_its_own_verifier_into_a_bundle():
    class Lenient(Priced):
        def verify(self, chosen):
            return True

    class Swaps(Reduction):
        source = target = Priced

        def construct(self, x):
            return Lenient(x.graph, x.sample, x.data, x.k - 1)

    [trip] = certify(check(Swaps, priced(3)), "out").audit.round_trips
    assert (type(trip.target.instance), trip.verdict) == (Priced, "violated")
