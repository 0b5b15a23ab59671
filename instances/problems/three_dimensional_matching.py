from typing import Any

from reductions.instances.fields import Elements, Triples, holders
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class ThreeDimensionalMatching(Problem, name="3d-matching"):
    """Do some of the triples have each element exactly once in each of the three places?"""

    elements: Elements
    triples: Triples

    def witness(self) -> Subset:
        return Subset(self.triples)

    def verify(self, chosen: set[Any]) -> bool:
        triples = self.triples
        return all(
            sum(triples[j] in chosen for j in places) == 1
            for i in range(3)
            for places in holders(self.elements, [[triple[i]] for triple in triples]).values()
        )
