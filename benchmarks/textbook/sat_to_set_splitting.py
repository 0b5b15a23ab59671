from reductions import Reduction, problems

FALSE = "false"


class SatToSetSplitting(Reduction):
    """A formula is satisfiable iff each {x, -x}, and each clause plus FALSE, can be split."""

    source = problems.Sat
    target = problems.SetSplitting

    def construct(self, formula):
        pairs = [{x, -x} for x in range(1, formula.variables + 1)]
        literals = [sign * x for x in range(1, formula.variables + 1) for sign in (1, -1)]
        padded = [set(clause) | {FALSE} for clause in formula.clauses]
        return problems.SetSplitting([FALSE, *literals], pairs + padded)

    def forward(self, formula, assignment):
        return {x if assignment[x] else -x for x in assignment}

    def backward(self, formula, side):
        # The true literals are those on the other side from FALSE.
        flipped = FALSE in side
        return {x: (x in side) != flipped for x in range(1, formula.variables + 1)}
