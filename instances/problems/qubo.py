from typing import Annotated, Any

from reductions.instances.fields import Bound, Elements, Terms
from reductions.instances.problem import Problem
from reductions.instances.shapes import Labelling


class Qubo(Problem):
    """Do values 0 and 1 for the variables bring a quadratic polynomial down to k?

    ``{(): 1, ("a",): 3, ("a", "b"): -2}`` stands for 1 + 3·a − 2·a·b.
    """

    variables: Elements
    terms: Terms
    k: Annotated[int, Bound(ceiling=lambda terms: sum(c for c in terms.values() if c > 0))]

    def witness(self) -> Labelling:
        return Labelling(self.variables, 2)

    def verify(self, x: dict[Any, int]) -> bool:
        return sum(c * all(x[v] == 1 for v in term) for term, c in self.terms.items()) <= self.k
