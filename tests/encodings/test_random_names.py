"""dimod's ``cqm_to_bqm`` names its slack variables at random, which is no fault of its caller."""

from itertools import count

import dimod
import networkx as nx

from reductions import Reduction, check, problems, verify

PATH = problems.IndependentSet(nx.path_graph(4), 0)


class ByConstraints(Reduction):
    source, target, preserves = problems.IndependentSet, dimod.BinaryQuadraticModel, "optimum"
    strength = 2

    def construct(self, instance):
        model = dimod.ConstrainedQuadraticModel()
        for v in instance.graph:
            model.add_variable("BINARY", ("x", v))
        model.set_objective((("x", v), -1) for v in instance.graph)
        for u, v in instance.graph.edges:
            model.add_constraint([(("x", u), 1), (("x", v), 1)], "<=", 1)
        return dimod.cqm_to_bqm(model, self.strength)[0]

    def backward(self, instance, sample):
        return {v for v in instance.graph if sample["x", v]}

    def source_optimum(self, instance, value):
        return -value


class WithForward(ByConstraints):
    def forward(self, instance, chosen):
        """It builds the model again, and gives its sample in no particular order."""
        model = self.construct(instance)
        known = {("x", v): int(v in chosen) for v in instance.graph}
        model.fix_variables(known)
        slack = dimod.ExactSolver().sample(model).first.sample if model.variables else {}
        return known | {name: self.altered(int(slack[name])) for name in sorted(slack)}

    def altered(self, value):
        return value


def test_it_is_judged_up_to_those_names():
    first, second = (set(ByConstraints().construct(PATH).variables) for _ in range(2))
    assert first != second
    for reduction in (ByConstraints, WithForward):
        assert check(reduction, PATH).verdict == "holds"
        assert verify(reduction, exhaustive=3, jobs=1).verdict == "holds"


def test_its_faults_are_still_found_and_replayed(tmp_path):
    weak = type("Weak", (ByConstraints,), {"strength": 0.5})
    found = verify(weak, exhaustive=3, jobs=1, save_in=tmp_path).counterexample
    assert found.kind == "value"
    assert verify(weak, stream=found.file).counterexample.kind == "value"
    flipped = type("Flipped", (WithForward,), {"altered": lambda self, value: 1 - value})
    assert check(flipped, PATH).counterexample.kind == "forward"


def test_any_other_difference_is_not_deterministic():
    changing = type("Changing", (ByConstraints,), {})
    strengths = count(2)
    changing.strength = property(lambda self: next(strengths))
    assert "not deterministic" in check(changing, PATH).counterexample.message
