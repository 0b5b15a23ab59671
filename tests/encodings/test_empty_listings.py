"""A size at which no instance was checked is not one at which a reduction holds."""

from pysat.formula import CNF

from reductions import Reduction, problems, prove


class SameClauses(Reduction):
    source, target = problems.HamiltonianCycle, CNF
    sizes = ()

    def accepts(self, instance):
        """The graph has one of the given sizes."""
        return len(instance.graph) in self.sizes

    def construct(self, instance):
        """Right on up to three vertices, where only the triangle has a cycle."""
        return CNF(from_clauses=[[1]] if instance.graph.number_of_edges() == 3 else [[1], [-1]])


def test_nothing_was_checked():
    result = prove(SameClauses, timeout=600)
    assert (result.verdict, result.proved_up_to) == ("undecided", None)
    assert "No size was proved" in str(result)
    assert prove(SameClauses, 3).verdict == "undecided"


def test_the_claim_ends_at_the_last_size_that_had_instances():
    result = prove(type("Small", (SameClauses,), {"sizes": (3,)}), timeout=600)
    assert (result.verdict, result.proved_up_to) == ("undecided", 3)
    assert result.listed > 0
