"""Faults that no small instance with plain names, bounds and numbers shows."""

import networkx as nx
import pytest

from reductions import Reduction, problems, step, verify
from reductions.lemmas import Lemma, check_lemmas
from reductions.round_trips import plan
from tests.core.subjects import Complement, variant


@pytest.fixture(autouse=True)
def _brief_plain_stages(monkeypatch):
    monkeypatch.setattr(plan, "_LISTED_UP_TO", 3)
    monkeypatch.setattr(plan, "_RANDOM_SIZES", (3, 4))


def test_a_made_up_name_that_files_use():
    class AddsALoneVertex(Reduction):
        source, target = problems.IndependentSet, problems.IndependentSet

        def construct(self, instance):
            graph = nx.Graph(instance.graph)
            graph.add_node(len(graph))
            return problems.IndependentSet(graph, instance.k + 1)

    found = verify(AddsALoneVertex).counterexample
    assert (found.kind, list(found.instance.graph)) == ("incomplete", [1])
    assert "names matter" in found.advice


def test_names_are_made_plain_where_the_fault_survives():
    def meddle(self, instance):
        assert max(dict(instance.graph.degree).values(), default=0) < 20

    found = verify(variant(meddle=meddle)).counterexample
    assert (list(found.instance.graph), found.advice) == (list(range(21)), None)


def test_a_bound_past_the_size_comes_with_the_line_that_excludes_it():
    def meddle(self, instance):
        assert instance.k <= len(instance.graph)

    found = verify(variant(meddle=meddle), size=3).counterexample
    assert "return instance.k <= len(instance.graph)" in found.advice
    fixed = variant(meddle=meddle, accepts=lambda self, x: x.k <= len(x.graph))
    assert verify(fixed, size=3).verdict == "holds"


@pytest.mark.parametrize("bits", [31, 53, 64])
def test_numbers_past_a_machine_word(bits):
    word = pow(2, bits)

    class Wraps(Reduction):
        source = target = problems.Partition

        def construct(self, instance):
            return problems.Partition([x % word for x in instance.numbers])

    assert max(verify(Wraps).counterexample.instance.numbers) >= word


def test_a_constant_in_the_code_suggests_a_size():
    def meddle(self, instance):
        assert len(list(instance.graph)[:431]) == len(instance.graph)

    assert verify(variant(meddle=meddle)).counterexample.size == 432


def test_lines_that_never_ran_are_listed():
    def meddle(self, instance):
        if instance.graph.graph.get("never"):
            raise AssertionError("not reached")

    result = verify(variant(meddle=meddle), size=3)
    [line] = result.to_json()["unreached"]
    assert (result.verdict, line["code"]) == ("holds", 'raise AssertionError("not reached")')
    assert "Never run" in str(result)


def test_a_pass_leads_with_the_size_reached():
    result = verify(Complement, exhaustive=3)
    assert "Both answers were checked up to size 3." in str(result).splitlines()[1:3]


def test_a_handful_of_instances_is_no_pass():
    result = verify(variant(accepts=lambda self, x: len(x.graph) < 3))
    assert (result.verdict, "different instances" in result.doubt) == ("undecided", True)


def test_a_users_generator_adds_to_ours():
    def meddle(self, instance):
        assert not any(nx.triangles(instance.graph).values())

    def random(self, size, rng):
        return problems.VertexCover(nx.path_graph(size), size // 2)

    assert verify(variant(meddle=meddle, random=random), random=50, size=8).verdict == "violated"


def test_triangle_free_graphs_are_not_3_colourable():
    class TriangleFree(Lemma):
        over = problems.HamiltonianCycle

        def accepts(self, instance):
            return not any(nx.triangles(instance.graph).values())

        @step
        def three_colours_do(self, instance):
            return self.is_yes(problems.Coloring(instance.graph, 3))

    found = check_lemmas(TriangleFree)["triangle-free"].counterexample
    assert nx.is_isomorphic(found.instance.graph, nx.mycielski_graph(4))


def test_a_hypothesis_is_met_from_a_family():
    class CubicGraphsAreSmall(Lemma):
        over = problems.HamiltonianCycle

        def accepts(self, instance):
            return {degree for _, degree in instance.graph.degree} == {3}

        @step
        def is_small(self, instance):
            return len(instance.graph) < 16

    found = check_lemmas(CubicGraphsAreSmall, random=20, size=16)
    assert found["cubic-graphs-are-small"].counterexample.size == 16


def test_an_endless_loop_just_past_the_size():
    def meddle(self, instance):
        while instance.k > len(instance.graph):
            pass

    found = verify(variant(meddle=meddle), size=2, call_limit=0.3).counterexample
    assert (found.kind, found.instance.k - found.size) == ("error", 1)


def test_numbers_too_large_for_a_step_refute_nothing():
    class Table(Lemma):
        over, exhaustive, random, size = problems.Partition, 1, 100, 4

        @step
        def has_room(self, instance):
            return len([False] * (sum(instance.numbers) + 1)) > 0

    result = check_lemmas(Table)
    assert (result.verdict, "passed over" in str(result)) == ("holds", True)
