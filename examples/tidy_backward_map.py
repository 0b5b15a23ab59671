"""A right construction whose backward map works on the witnesses that solvers tend to give."""

from reductions import Reduction, Sample, problems
from reductions.hypotheses import Clause, Cnf


class Faulty(Reduction):
    """G is k-colourable iff a k-clause CNF rejects each vertex's point and accepts each edge's."""

    source = problems.Coloring
    target = problems.KClauseCnf

    def construct(self, instance):
        def point(*ones):
            return [v in ones for v in instance.graph]

        examples = [(point(v), False) for v in instance.graph]
        examples += [(point(u, v), True) for u, v in instance.graph.edges]
        return problems.KClauseCnf(Sample(len(instance.graph), examples), instance.k)

    def forward(self, instance, colour):
        numbered = list(enumerate(instance.graph, start=1))
        return Cnf(Clause.of(i for i, v in numbered if colour[v] != c) for c in range(instance.k))

    def backward(self, instance, cnf):
        """Vertex i gets the first clause that lacks xi. That assumes no literal is negated."""
        return {
            v: next(c for c, clause in enumerate(cnf.clauses) if i not in clause.literals)
            for i, v in enumerate(instance.graph, start=1)
        }


class Corrected(Faulty):
    def backward(self, instance, cnf):
        """A vertex gets the first clause that is false on its point."""
        return {
            v: next(c for c, clause in enumerate(cnf.clauses) if not clause(1 << i))
            for i, v in enumerate(instance.graph)
        }
