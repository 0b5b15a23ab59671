from reductions.catalog.entries.gadgets import true_literals
from reductions.catalog.reduction import Reduction
from reductions.instances.problems import Sat, ThreeSat


class SatToThreeSat(Reduction, name="sat-to-3sat"):
    """A formula is satisfiable iff it still is once its long clauses are cut into threes.

    While a clause (a ∨ b ∨ rest) has more than three literals, a new variable y turns it into
    (a ∨ b ∨ ¬y) and (y ∨ rest). An empty clause becomes (y) and (¬y).
    """

    source = Sat
    target = ThreeSat
    reference = "Cook (1971); Karp (1972)"

    @staticmethod
    def overhead(variables: int, clauses: int, literals: int) -> dict[str, int]:
        return {
            "variables": variables + clauses + literals,
            "clauses": 2 * clauses + literals,
            "literals": 2 * clauses + 3 * literals,
        }

    def construct(self, instance: Sat) -> ThreeSat:
        y = instance.variables
        clauses: list[tuple[int, ...]] = []
        for clause in instance.clauses:
            if not clause:
                y += 1
                clauses += [(y,), (-y,)]
                continue
            head = clause[0]
            for literal in clause[1:-2]:
                y += 1
                clauses.append((head, literal, -y))
                head = y
            clauses.append((head, *clause[1:][-2:]))
        return ThreeSat(y, clauses)

    def forward(self, instance: Sat, assignment: dict[int, bool]) -> dict[int, bool]:
        """Each new variable says whether one of the literals before it is true."""
        true, values = true_literals(assignment), dict(assignment)
        for clause in instance.clauses:
            satisfied = clause[0] in true
            for literal in clause[1:-2]:
                satisfied |= literal in true
                values[len(values) + 1] = satisfied
        return values

    def backward(self, instance: Sat, assignment: dict[int, bool]) -> dict[int, bool]:
        """Forget the new variables."""
        return {x: assignment[x] for x in range(1, instance.variables + 1)}

    def example(self) -> Sat:
        return Sat(5, [(1, -2, 3, 4, -5), (-1, 2)])
