"""A lemma, as the runner sees it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from reductions.catalog.claim import steps_of
from reductions.catalog.finding import address_of_class
from reductions.instances.errors import InputError
from reductions.lemmas.lemma import Lemma
from reductions.runtime.tracebacks import user_traceback
from reductions.search.examiner import Batch, Case, Examiner
from reductions.search.findings import Finding
from reductions.search.plan import Request, Stage, given, listed, steered
from reductions.search.property import Property
from reductions.search.settings import Settings
from reductions.solvers.budget import OutOfBudget

_WITNESSES = 12
_WORK_TO_STEER = 100_000


@dataclass(frozen=True)
class _Examples:
    lemma: type[Lemma]

    def generate(self, examiner: Examiner, rng: Random) -> Iterator[Case]:
        lemma = self.lemma
        try:
            examples = examiner.guard.call(lambda: list(lemma().examples()))
        except (InputError, OutOfBudget):
            raise
        except Exception as error:
            raise InputError(f"{lemma.id}: examples failed\n{user_traceback(error)}") from None
        for example in examples:
            if not isinstance(example, lemma.over):
                over = lemma.over.__name__
                raise InputError(f"{lemma.id}: the example {example!r:.80} is not a {over}")
            yield Case(example)


class _LemmaExaminer(Examiner):
    @cached_property
    def steers(self) -> bool:  # type: ignore[override]
        """A lemma may be over a problem that has no verifier, or one that cannot be a model."""
        with suppress(Exception):
            instance = self.draw(3, Random(0), 0.5)
            return instance is not None and bool(self.decide(instance).answer)
        return False


class LemmaProperty(Property):
    command = "lemmas"

    def __init__(self, lemma: type[Lemma]) -> None:
        self._lemma, self.objects = lemma, [lemma, lemma.over]
        self.name, self.address = lemma.id, address_of_class(lemma, lemma.id)

    def stages(self, request: Request) -> Iterator[Stage]:
        """Its examples, then all small instances from the smallest up, then random ones."""
        lemma, request = self._lemma, replace(request, witnesses=request.witnesses or _WITNESSES)
        if request.stream is not None:
            yield given(lemma.over, request)
            return
        small = self._capped(lemma.exhaustive if request.exhaustive is None else request.exhaustive)
        try:  # A size that cannot be listed is refused at once.
            sizes = range(small + 1)
            stages = [x for n in sizes for x in listed(lemma.over, n, lemma.listing_limit, request)]
        except InputError as error:
            # A problem that draws its own instances need not be able to list them.
            if not hasattr(lemma.over, "random"):
                raise InputError(f"{lemma.id}: {error}") from None
            stages, small = [], 0
        yield Stage("examples", None, "its examples", [_Examples(lemma)], 1, request.witnesses or 0)
        yield from stages
        top = self._capped(lemma.size if request.size is None else request.size)
        sizes = range(min(small + 1, top) if request.size is None else top, top + 1)
        count = lemma.random if request.random is None else request.random
        for place, size in enumerate(sizes):
            stage = steered(size, (count + place) // len(sizes), request)
            yield replace(stage, scope="random", work_each=_WORK_TO_STEER)

    def examiner(self, settings: Settings, batch: Batch) -> Examiner:
        return _LemmaExaminer(self._lemma, self._lemma.over, settings, batch)

    def is_refuted(self, findings: dict[str, Finding]) -> bool:
        return len(findings) == len(steps_of(self._lemma)) or any(
            x.crashed for x in findings.values()
        )

    def crashed(self, finding: Finding, where: str) -> Finding:
        if where not in steps_of(self._lemma):
            raise InputError(f"{self.name}: {where} ended its process: {finding.message}")
        return replace(finding, step=where)

    def witnesses_to_shrink(self, finding: Finding, request: Request) -> int:
        return request.witnesses or _WITNESSES

    def _capped(self, size: int) -> int:
        return size if self._lemma.largest is None else min(size, self._lemma.largest)
