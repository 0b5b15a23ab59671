"""Reductions and helpers that the tests of searching share."""

from pathlib import Path

import networkx as nx

from reductions import (
    Reduction,
    problems,
)

COLORING = "coloring-to-k-clause-cnf"


class Complement(Reduction):
    source, target = problems.VertexCover, problems.IndependentSet

    def construct(self, instance):
        self.meddle(instance)
        return problems.IndependentSet(instance.graph, len(instance.graph) - instance.k)

    def meddle(self, instance):
        pass

    def forward(self, instance, cover):
        return set(instance.graph) - cover

    backward = forward


def variant(**methods):
    return type("Variant", (Complement,), methods)


def on_a_triangle(action):
    def meddle(self, instance):
        if any(nx.triangles(instance.graph).values()):
            action()

    return variant(meddle=meddle)


def outline(result):
    data = result.to_json()
    return {key: value for key, value in data.items() if key not in ("seconds", "growth")}


def interrupted_after(batches):
    left = [batches]

    def progress(*told):
        left[0] -= 1
        if not left[0]:
            raise KeyboardInterrupt

    return progress


GOOD = (Path(__file__).parents[2] / "examples" / "cover_to_independent_set.py").read_text()
