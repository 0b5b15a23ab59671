"""Colouring and conjunctions of k clauses."""

from itertools import combinations
from typing import Any

from reductions.catalog.claim import step
from reductions.catalog.entries.coloring_to_k_clause_cnf import ColoringToKClauseCnf
from reductions.instances.hypotheses import Cnf
from reductions.instances.problems import Coloring
from reductions.instances.sample import unit_vectors
from reductions.lemmas.entries import anthony
from reductions.lemmas.entries.subjects import AboutReduction

Colours = dict[Any, int]


class ColoursAndClauses(AboutReduction, id="anthony-11.3"):
    """A graph is k-colourable iff some conjunction of at most k clauses is consistent with its
    sample.
    """

    over = Coloring
    reduction = ColoringToKClauseCnf()
    reference = anthony("Lemma 11.3")
    exhaustive, random, size = 6, 45, 9

    def points(self, instance: Coloring) -> list[int]:
        return list(unit_vectors(instance.graph).values())

    @step(each="hypotheses")
    def some_clause_rejects(self, instance: Coloring, h: Cnf) -> bool:
        """Some clause of a consistent h rejects each vertex's point."""
        return all(any(not clause(x) for clause in h.clauses) for x in self.points(instance))

    @step(each="hypotheses")
    def shared_clause_is_positive(self, instance: Coloring, h: Cnf) -> bool:
        """A clause that rejects the points of i and j has no negated literal, lacks xi and xj, and
        so rejects the sum of the two points.
        """
        shared = [
            (clause, x | y)
            for x, y in combinations(self.points(instance), 2)
            for clause in h.clauses
            if not clause(x) and not clause(y)
        ]
        self.assume(shared)
        return not any(c.negated or c.positive & both or c(both) for c, both in shared)

    @step(each="hypotheses")
    def colours_are_proper(self, instance: Coloring, h: Cnf) -> bool:
        """Giving each vertex the first clause that rejects it is a colouring with k colours."""
        colour = self.reduction.backward(instance, h)
        self.note(colouring=colour)
        return bool(instance.is_witness(colour))

    @step(each="witnesses")
    def own_clause_rejects(self, instance: Coloring, colour: Colours) -> bool:
        """From a colouring, the clause of a vertex's own colour rejects its point."""
        clauses = self.reduction.forward(instance, colour).clauses
        return not any(clauses[colour[v]](x) for v, x in unit_vectors(instance.graph).items())

    @step(each="witnesses")
    def every_clause_accepts_edges(self, instance: Coloring, colour: Colours) -> bool:
        """There are k such clauses, and each accepts the point of every edge."""
        clauses, edges = self.reduction.forward(instance, colour).clauses, instance.graph.edges
        unit = unit_vectors(instance.graph)
        accepted = all(clause(unit[u] | unit[v]) for clause in clauses for u, v in edges)
        return accepted and len(clauses) == instance.k

    @step
    def optima_are_equal(self, instance: Coloring) -> bool:
        """The fewest clauses that fit the sample is the chromatic number."""
        colours, clauses = self.optimum(instance), self.optimum(self.target)
        self.note(chromatic_number=colours, fewest_clauses=clauses)
        return bool(colours == clauses)
