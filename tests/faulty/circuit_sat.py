from reductions import Problem, Reduction, problems
from reductions.logic import all_of, any_of, not_
from reductions.shapes import Assignment


class Circuit(Problem):
    """Each gate is (name, operation, inputs), and the last one is the output."""

    inputs: frozenset
    gates: tuple

    def witness(self):
        return Assignment(sorted(self.inputs))

    def verify(self, assignment):
        operations = {"and": all_of, "or": any_of, "not": lambda values: not_(values[0])}
        value = dict(assignment)
        for name, operation, inputs in self.gates:
            value[name] = operations[operation]([value[x] for x in inputs])
        return value[self.gates[-1][0]]


class Faulty(Reduction):
    source = problems.Sat
    target = Circuit

    def construct(self, instance):
        inputs = {abs(literal) for clause in instance.clauses for literal in clause}
        gates = [(-v, "not", [v]) for v in inputs]
        gates += [(("clause", i), "or", clause) for i, clause in enumerate(instance.clauses)]
        gates.append(("output", "and", [("clause", i) for i in range(len(instance.clauses))]))
        return Circuit(inputs, gates)

    def backward(self, instance, inputs):
        return {v: inputs[v] for v in range(1, instance.variables + 1)}


class Corrected(Faulty):
    def backward(self, instance, inputs):
        return {v: inputs.get(v, False) for v in range(1, instance.variables + 1)}
