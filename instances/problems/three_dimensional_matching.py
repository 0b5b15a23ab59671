from typing import Any

from reductions.instances.fields import Elements, Triples
from reductions.instances.logic import Truth, count, every, has
from reductions.instances.problem import Problem
from reductions.instances.shapes import Subset


class ThreeDimensionalMatching(Problem, name="3d-matching"):
    """Do some of the triples have each element exactly once in each of the three places?"""

    elements: Elements
    triples: Triples

    def witness(self) -> Subset:
        return Subset(self.triples)

    def verify(self, chosen: set[Any]) -> Truth:
        uses: dict[Any, list[Truth]] = {(i, x): [] for i in range(3) for x in self.elements}
        for triple in self.triples:
            for slot in enumerate(triple):
                uses[slot].append(has(chosen, triple))
        return every(uses.values(), lambda truths: count(truths) == 1)
