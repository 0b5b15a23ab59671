"""What several entries share."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from typing import Any, ClassVar, TypeVar

from reductions.catalog.claim import step
from reductions.catalog.reduction import Reduction
from reductions.lemmas.lemma import Lemma

T = TypeVar("T")

ESSAY = "'Computational Complexity of Binary Classification'"


def anthony(place: str) -> str:
    return f"Anthony (2002), {place}"


def subsets(items: Iterable[T]) -> Iterator[frozenset[T]]:
    listed = list(items)
    chosen = chain.from_iterable(combinations(listed, size) for size in range(len(listed) + 1))
    return map(frozenset, chosen)


class AboutReduction(Lemma):
    """The steps run the catalogue's own construction and maps."""

    reduction: ClassVar[Reduction]
    _target: Any = None

    def accepts(self, instance: Any) -> Any:
        return self.reduction.accepts(instance)

    @property
    def target(self) -> Any:
        """What the construction makes of the instance at hand."""
        if self._target is None:
            self._target = self.reduction.construct(self._case.instance)
        return self._target

    def hypotheses(self, instance: Any) -> list[Any]:
        return self.some_witnesses(self.target)

    @step
    def yes_stays_yes(self, instance: Any) -> bool:
        """If the answer is yes, some hypothesis fits the sample."""
        self.assume(self.is_yes(instance))
        self.note(sample=self.target)
        return self.is_yes(self.target)

    @step
    def no_stays_no(self, instance: Any) -> bool:
        """If the answer is no, no hypothesis fits the sample."""
        self.assume(not self.is_yes(instance))
        self.note(hypothesis=self.solve(self.target).witness_text)
        return not self.is_yes(self.target)
