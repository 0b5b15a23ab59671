from reductions.catalog.entries.gadgets import true_literals
from reductions.catalog.reduction import Reduction
from reductions.instances.problems import NaeThreeSat, ThreeSat


class ThreeSatToNaeThreeSat(Reduction, name="3sat-to-nae-3sat"):
    """A 3-CNF formula is satisfiable iff some assignment leaves no new clause all equal.

    A new variable z stands for false, and joins each short clause. A clause (a, b, c) gets a
    variable y of its own, and becomes (a, b, y) and (¬y, c, z).
    """

    source = ThreeSat
    target = NaeThreeSat
    reference = "Schaefer (1978); the construction is in Moore and Mertens (2011), chapter 5"

    @staticmethod
    def overhead(variables: int, clauses: int) -> dict[str, int]:
        return {
            "variables": variables + clauses + 1,
            "clauses": 2 * clauses,
            "literals": 6 * clauses,
        }

    def construct(self, instance: ThreeSat) -> NaeThreeSat:
        y = z = instance.variables + 1
        clauses: list[tuple[int, ...]] = []
        for clause in instance.clauses:
            if len(clause) < 3:
                clauses.append((*clause, z))
            else:
                y += 1
                clauses += [(clause[0], clause[1], y), (-y, clause[2], z)]
        return NaeThreeSat(y, clauses)

    def forward(self, instance: ThreeSat, assignment: dict[int, bool]) -> dict[int, bool]:
        """z is false, and y is true when a and b are both false."""
        true = true_literals(assignment)
        ys = [true.isdisjoint(clause[:2]) for clause in instance.clauses if len(clause) == 3]
        return assignment | dict(enumerate([False, *ys], start=instance.variables + 1))

    def backward(self, instance: ThreeSat, values: dict[int, bool]) -> dict[int, bool]:
        """A variable is true if it differs from z."""
        z = instance.variables + 1
        return {x: values[x] != values[z] for x in range(1, z)}

    def example(self) -> ThreeSat:
        return ThreeSat(3, [(1, -2, 3), (-1, 2)])
