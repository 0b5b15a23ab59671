"""A lemma: a statement about a problem's instances, and the steps of its proof."""

from collections.abc import Callable, Iterable, MutableSequence
from dataclasses import dataclass
from inspect import cleandoc, signature
from random import Random
from typing import Any, ClassVar, Literal, NoReturn, overload

from reductions.instances.errors import InputError
from reductions.instances.problem import Problem, kebab_case
from reductions.search.questions import Case, Inapplicable, Undecided
from reductions.solvers.solution import Solution

Check = Callable[..., Any]


class Misuse(InputError):
    """A mistake in how a lemma is written, which is no verdict on it."""


@dataclass(frozen=True)
class Step:
    check: Check
    each: str | None = None

    def __call__(self, *arguments: Any) -> NoReturn:
        raise Misuse(f"{self.check.__qualname__} is a step, so it cannot be called; rename it")

    @property
    def claim(self) -> str:
        return _first_paragraph(self.check.__doc__) or self.check.__name__.replace("_", " ")

    @property
    def parameters(self) -> list[str]:
        return list(signature(self.check).parameters)


@overload
def step(check: Check, /) -> Step: ...
@overload
def step(*, each: str) -> Callable[[Check], Step]: ...
def step(check: Check | None = None, /, *, each: str | None = None) -> Any:
    """Mark a method ``(self, instance)`` as a step. It returns whether its docstring is true.

    With ``each="witnesses"``, or the name of another method that lists values for an instance,
    the step takes one more argument and must be true for each value. Of witnesses it gets a sample.
    """
    return (lambda check: Step(check, each)) if check is None else Step(check, each)


class Lemma:
    """Subclass this, set ``over`` to a problem, and write one or more `step` methods.

    The first paragraph of the docstring is the statement.
    """

    over: ClassVar[type[Problem]]
    id: ClassVar[str] = ""
    reference: ClassVar[str] = ""

    expected: ClassVar[Literal["holds", "violated"]] = "holds"
    corrected: ClassVar[str | None] = None
    """For a statement that is expected to be violated, the id of its true form."""

    exhaustive: ClassVar[int] = 4
    """All instances are checked up to this size."""
    listing_limit: ClassVar[int] = 500
    """About how many clause lists, set systems or samples of one size count as all of them."""
    random: ClassVar[int] = 100
    size: ClassVar[int] = 8
    """So many random instances are checked, with sizes that rise to this one."""
    largest: ClassVar[int | None] = None
    """Where the steps take exponential time, a size that no option goes past."""

    case: Case

    def __init_subclass__(cls, id: str | None = None) -> None:
        cls.id = id or cls.__dict__.get("id") or kebab_case(cls.__name__)

    def accepts(self, instance: Any, /) -> Any:
        """The lemma's hypothesis. Other instances are passed over."""
        return True

    def examples(self) -> Iterable[Any]:
        """Instances to check first, such as a paper's own."""
        return ()

    def solve(self, instance: Problem) -> Solution:
        """The answer to an instance of any problem, which is never unknown."""
        return self.case.solve(instance)

    def is_yes(self, instance: Problem) -> bool:
        return self.solve(instance).answer == "yes"

    def optimum(self, instance: Problem) -> int | None:
        """The best bound at which the answer is yes, if there is one."""
        return self.case.optimum(instance)

    def witnesses(self, instance: Any) -> MutableSequence[Any]:
        """Every witness. A step that looks at more of them than can be listed is undecided."""
        return self.case.witnesses(instance)

    def some_witnesses(self, instance: Any) -> list[Any]:
        """A sample of different witnesses, untidy ones included. A no-instance has none."""
        return self.case.some_witnesses(instance)

    def count(self, instance: Any) -> int:
        """The number of witnesses. If they are too many to count, the step is undecided."""
        return self.case.count(instance)

    @property
    def rng(self) -> Random:
        """Random numbers that depend on the seed, the instance and the step alone."""
        return self.case.rng

    def assume(self, condition: Any) -> None:
        """Leave the step unless the condition is true. It then does not count as checked."""
        if not condition:
            raise Inapplicable

    def give_up(self, reason: str) -> NoReturn:
        """Leave the step undecided."""
        raise Undecided(reason)

    def note(self, **values: Any) -> None:
        """Values to show if the step fails."""
        self.case.notes |= values


def statement_of(lemma: type[Lemma]) -> str:
    return _first_paragraph(lemma.__doc__)


def steps_of(lemma: type[Lemma]) -> dict[str, Step]:
    """Its own steps in order, and then those that it inherits."""
    names = dict.fromkeys(name for kind in lemma.__mro__ for name in vars(kind))
    found = {name: getattr(lemma, name, None) for name in names}
    return {name: value for name, value in found.items() if isinstance(value, Step)}


def validate(lemma: type[Lemma]) -> None:
    name, over = lemma.__name__, getattr(lemma, "over", None)
    if not (isinstance(over, type) and issubclass(over, Problem)):
        raise InputError(f"{name}.over must be a problem, such as problems.VertexCover")
    if lemma.expected not in ("holds", "violated"):
        raise InputError(f'{name}.expected must be "holds" or "violated"')
    if not steps_of(lemma):
        raise InputError(f"{name} has no steps; mark a method (self, instance) with @step")
    for method, found in steps_of(lemma).items():
        # Nothing of ours calls count, and it is a natural name for a step.
        if (hasattr(Lemma, method) and method != "count") or method == "case":
            raise InputError(f"{name}.{method} hides Lemma.{method}; give the step another name")
        lister = getattr(lemma, str(found.each), None)
        if found.each is not None and (isinstance(lister, Step) or not callable(lister)):
            raise InputError(f'{name}.{method}: each must name a method, as in each="witnesses"')
        wanted = ("self", "instance", "value")[: 2 + (found.each is not None)]
        if len(found.parameters) != len(wanted):
            hint = "" if found.each else '; for a witness too, write @step(each="witnesses")'
            raise InputError(f"{name}.{method} must take ({', '.join(wanted)}){hint}")
    for amount in ("exhaustive", "listing_limit", "random", "size", "largest"):
        if callable(getattr(lemma, amount)):
            raise InputError(f"{name}.{amount} hides Lemma.{amount}; give the method another name")


def _first_paragraph(text: str | None) -> str:
    return " ".join(cleandoc(text or "").partition("\n\n")[0].split())
