"""The questions that could each settle an obligation, cheapest first."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from reductions.first_order.contexts import Context
from reductions.first_order.lemmas import Counting, counting_facts, counts, induction_facts
from reductions.first_order.smtlib import script, with_facts
from reductions.first_order.terms import Expr, all_of, conjuncts, not_, restart_variables
from reductions.first_order.theory import Theory
from reductions.first_order.triggers import with_plain_arguments
from reductions.theorems.obligations import Obligation
from reductions.theorems.theorem import Obstacle

Oracle = Callable[[str, int], bool]
"""Whether a script is unsatisfiable, as far as the first, the second or a later effort shows."""

EFFORTS = 3
_COUNTING = [Counting(), Counting(widely=True), Counting(backwards=True)]


class Question(NamedTuple):
    script: str
    uses: str
    """The kind of facts that were added to the premises, if any."""


def discharge(theory: Theory, obligation: Obligation, refutes: Oracle) -> list[Question]:
    """Questions whose answers, all no, establish it."""
    premises = obligation.premises
    goals = {goal: fault for whole, fault in obligation.parts for goal in conjuncts(whole)}
    if len(goals) > 1 and not any(map(_compares_sums, goals)):
        together = next(_questions(theory, premises, all_of(goals)))
        if refutes(together.script, 0):
            return [together]
    settled = []
    for goal, fault in goals.items():
        if not any(goal in conjuncts(premise) for premise in premises):
            found = _settling(_questions(theory, premises, goal), refutes)
            if found is None:
                raise Obstacle(f"{fault}, as far as the solver can tell")
            settled.append(found)
    return settled


def _compares_sums(goal: Expr) -> bool:
    return counts(goal) and not goal.height


def _settling(questions: Iterator[Question], refutes: Oracle) -> Question | None:
    asked = []
    for question in questions:
        if refutes(question.script, 0):
            return question
        asked.append(question)
    later = (x for effort in range(1, EFFORTS) for x in asked if refutes(x.script, effort))
    return next(later, None)


def _questions(theory: Theory, premises: Sequence[Expr], goal: Expr) -> Iterator[Question]:
    given, seen = [x for x in with_facts([*premises, not_(goal)]) if x is not not_(goal)], set()
    plans: list[tuple[str, Counting | None]] = [
        ("counting", x) for x in _COUNTING if counts(goal, *premises)
    ]
    plans.insert(int(_compares_sums(goal)), ("", None))
    for uses, counting in [*plans, ("induction", None)]:
        restart_variables()
        added = counting_facts(theory, given, goal, counting) if counting else []
        added += induction_facts(all_of(premises)) if uses == "induction" else []
        truths = with_facts([*given, *added, not_(goal)])
        truths = [with_plain_arguments(Context().simplified(x)) for x in truths]
        for text in (script(truths, boxed) for boxed in (True, False)):
            if text not in seen:
                seen.add(text)
                yield Question(text, uses if added else "")
