"""Small uses of a function, a method, an attribute or an operator, and what Python makes of them.

A reader that restates a library must agree with it on wrong calls as well as on right ones. This
module knows no reader and no types. For each *subject* it tries operands until Python accepts
some, and then spoils that use in one of the ways that `KINDS` lists.

    for snippet in snippets([function(sorted), method("union"), operator("{} in {}")], 0, 20):
        snippet.program          # a function of the five inputs, whose source is in linecache
        snippet.outcome(inputs)  # its real value or error
"""

import builtins
import collections
import inspect
import linecache
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

import networkx as nx

from tests.snippets.inputs import BARE, EMPTY, OPERANDS, TYPICAL

KINDS = ("well-typed", "empty", "ill-typed", "nested", "keyword", "missing", "surplus")
_KINDS_OF_ANY_SUBJECT = KINDS[:4]

_COMMON_KEYWORDS = (
    "key", "default", "start", "reverse", "strict", "repeat", "r", "base", "iterable", "items",
    "value", "graph", "u", "v", "data", "weight",
)  # fmt: skip
"""Tried besides the real ones, for functions without a signature and for names that stubs use."""
_OPTION_VALUES = ("None", "True", "False", "0", "1", "a[0]", "'weight'", "(lambda v: -v)")
_MOST_TRIES, _MOST_ITEMS = 20_000, 1000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Rows of operands, as in `OPERANDS`, and the functions and classes that they name."""

    rows: list
    names: dict


@dataclass(frozen=True)
class Subject:
    """Something to use. Make one with `function`, `method`, `attribute` or `operator`."""

    template: str
    """An expression with ``{}`` for each operand. A call's arguments follow it."""
    is_called: bool = False
    member: str | None = None
    """For a method or an attribute, the name that the first operand should have."""
    callee: Any = None
    vocabulary: Vocabulary = field(default=Vocabulary(OPERANDS, {}), repr=False)


def function(callee):
    return Subject(callee.__name__, is_called=True, callee=callee)


def method(name):
    """The method of that name, on every operand that has one and on some that do not."""
    return Subject(f"{{}}.{name}", is_called=True, member=name)


def attribute(name):
    return Subject(f"{{}}.{name}", member=name)


def operator(template):
    """Any other expression, such as ``{} + {}`` or ``{}[{}:]``."""
    return Subject(template)


class Outcome(NamedTuple):
    value: Any = None
    error: Exception | None = None


@dataclass(frozen=True)
class Snippet:
    subject: Subject
    kind: str
    lines: tuple[str, ...]
    names: dict = field(default_factory=dict, compare=False)
    """The functions that it calls, other than Python's built-in ones."""

    def __str__(self):
        return "; ".join(self.lines)

    @cached_property
    def source(self):
        return "def program(s, a, c, k, g):\n" + "".join(f"    {x}\n" for x in self.lines)

    @cached_property
    def program(self):
        file = f"snippet-{crc32(self.source.encode())}.py"
        linecache.cache[file] = (len(self.source), None, self.source.splitlines(True), file)
        return _defined(self.source, file, self.names)

    def outcome(self, inputs):
        """Runs on a copy, so the inputs may be used again."""
        return _outcome(self.program, inputs)


def snippets(subjects, seed, each):
    """About so many snippets for each subject. The same arguments give the same snippets."""
    subjects = list(subjects)
    for subject in subjects:
        rng = Random(f"{seed} {subject.template}")
        kinds = KINDS if subject.is_called else _KINDS_OF_ANY_SUBJECT
        for number in range(each):
            # Every other snippet is well-typed, since those show most about values.
            kind = rng.choice(kinds[1:]) if number % 2 else kinds[0]
            use = _spoiled(_accepted_use(subject, rng), kind, subjects, rng)
            if not use.is_endless():
                yield Snippet(subject, kind, _observing(use, rng), use.names)


def failing_snippets(subject, seed):
    """A right use with each operand in turn replaced by one of every type, where Python raises.

    A random choice seldom hits the one type that a stub wrongly lets through. The result is left
    unused, unless only reading it raises.
    """
    rng = Random(f"{seed} {subject.template}")
    use, by_type = _accepted_use(subject, rng), collections.defaultdict(list)
    for text, value in typical_values(subject.vocabulary).items():
        by_type[type(value)].append(text)
    for place in range(len(use.operands) + len(use.arguments)):
        for texts in by_type.values():
            wrong = use.with_one_at(place, rng.choice(texts))
            value, error = wrong.outcome()
            if error:
                # In a list, an iterator would be refused for being stored, which hides the fault.
                text = f"({wrong.text}, 0)[1]" if value is None else f"list({wrong.text})"
                yield Snippet(subject, "ill-typed", (f"return {text}",), wrong.names)


@dataclass(frozen=True)
class _Use:
    """One expression, in parts that can be changed."""

    subject: Subject
    operands: tuple[str, ...]
    arguments: tuple[str, ...] = ()
    keywords: tuple[tuple[str, str], ...] = ()
    inner_names: tuple[tuple[str, Any], ...] = ()

    @property
    def names(self):
        callee, name = self.subject.callee, self.subject.template
        is_built_in = callee is None or callee is getattr(builtins, name, None)
        own = {} if is_built_in else {name: callee}
        return self.subject.vocabulary.names | dict(self.inner_names) | own

    @property
    def text(self):
        head = self.subject.template.format(*(f"({x})" for x in self.operands))
        if not self.subject.is_called:
            return head
        return f"{head}({', '.join([*self.arguments, *(f'{x}={y}' for x, y in self.keywords)])})"

    def outcome(self, inputs=TYPICAL):
        """An iterator is read too, since that is where a lazy function fails."""
        value, error = _evaluated(self.text, self.names, inputs)
        if not isinstance(value, Iterator):
            return Outcome(value, error)
        try:
            return Outcome(iter(list(islice(value, _MOST_ITEMS))))
        except Exception as late_error:
            return Outcome(iter(()), late_error)

    def is_accepted(self):
        return self.outcome().error is None and not self.is_endless()

    def is_endless(self):
        """As ``iter(int, 1)`` is."""
        values = (self.outcome(inputs).value for inputs in (TYPICAL, BARE))
        return any(isinstance(x, Iterator) and len(list(x)) == _MOST_ITEMS for x in values)

    def with_one_replaced(self, text, rng):
        return self.with_one_at(rng.randrange(len(self.operands + self.arguments) or 1), text)

    def with_one_at(self, place, text):
        parts = [*self.operands, *self.arguments]
        parts[place : place + 1] = [text]
        count = len(self.operands)
        return replace(self, operands=tuple(parts[:count]), arguments=tuple(parts[count:]))


def _operand(subject, rng):
    """Integers come more often, since they are the vertices, the keys and the places."""
    rows = subject.vocabulary.rows
    return rng.choice(rng.choice(rows[:2] + rows))


@cache
def typical_values(vocabulary):
    """The value of each operand, by its text."""
    operands = (text for row in vocabulary.rows for text in row)
    return {x: _evaluated(x, vocabulary.names, TYPICAL).value for x in operands}


@cache
def _owners_of(subject):
    values = typical_values(subject.vocabulary)
    return [text for text, value in values.items() if hasattr(value, subject.member)]


def _random_use(subject, rng):
    operands = [_operand(subject, rng) for _ in range(subject.template.count("{}"))]
    if subject.member and _owners_of(subject):
        operands[0] = rng.choice(_owners_of(subject))
    # A call without arguments is so often accepted that it would crowd out the others.
    [count] = rng.choices(range(4), weights=(1, 12, 12, 8)) if subject.is_called else [0]
    return _Use(subject, tuple(operands), tuple(_operand(subject, rng) for _ in range(count)))


@cache
def _first_accepted_use(subject):
    rng = Random(subject.template)
    uses = (_random_use(subject, rng) for _ in range(_MOST_TRIES))
    return next(filter(_Use.is_accepted, uses), None) or _random_use(subject, rng)


def _accepted_use(subject, rng):
    """A random one; or, where those are rare, a known one after some accepted changes."""
    for _ in range(10):
        if (use := _random_use(subject, rng)).is_accepted():
            return use
    use = _first_accepted_use(subject)
    for _ in range(20):
        changed = use.with_one_replaced(_operand(use.subject, rng), rng)
        use = changed if changed.is_accepted() else use
    return use


def _spoiled(use, kind, subjects, rng):
    match kind:
        case "empty":
            return use.with_one_replaced(rng.choice(EMPTY), rng)
        case "ill-typed":
            return use.with_one_replaced(_operand(use.subject, rng), rng)
        case "nested":
            inner = _accepted_use(rng.choice(subjects), rng)
            if any(use.names.get(name, x) is not x for name, x in inner.names.items()):
                return use  # Two functions have one name.
            outer = use.with_one_replaced(f"({inner.text})", rng)
            return replace(outer, inner_names=tuple(inner.names.items()))
        case "keyword":
            return _with_a_keyword(use, rng)
        case "missing":
            return replace(use, arguments=use.arguments[:-1])
        case "surplus":
            return replace(use, arguments=(*use.arguments, _operand(use.subject, rng)))
    return use


def _with_a_keyword(use, rng):
    """The last argument by name, or one more argument. The name may be one that does not exist."""
    parameters = _parameters_of(use)
    if use.arguments and rng.random() < 0.4:
        *arguments, last = use.arguments
        own = parameters[len(arguments) : len(arguments) + 1]
        name = rng.choice(own if own and rng.random() < 0.7 else _COMMON_KEYWORDS)
        return replace(use, arguments=tuple(arguments), keywords=((name, last),))
    others = parameters[len(use.arguments) :]
    value = rng.choice(_OPTION_VALUES) if rng.random() < 0.7 else _operand(use.subject, rng)
    names = list(others if others and rng.random() < 0.7 else _COMMON_KEYWORDS)
    uses = [replace(use, keywords=((name, value),)) for name in rng.sample(names, len(names))]
    if rng.random() < 0.3:
        return uses[0]
    return next((x for x in uses if x.is_accepted()), uses[0])


def _parameters_of(use):
    head = use.subject.template.format(*(f"({x})" for x in use.operands))
    try:
        return list(inspect.signature(_evaluated(head, use.names, TYPICAL).value).parameters)
    except (TypeError, ValueError):
        return []


def _observing(use, rng):
    """Lines that make the use, perhaps on some paths only, and return what came of it."""
    lines, seen = [], []
    if use.subject.member and use.subject.is_called and _may_change_its_owner(use):
        lines.append(f"owner = {use.operands[0]}")
        seen.append("owner")
        text = replace(use, operands=("owner",)).text
    else:
        text = use.text
    value, error = use.outcome()
    is_lazy = isinstance(value, Iterable) and not _is_plain(value)
    if rng.random() < (0.5 if error else 0.1):
        text = f"({text}, 0)[1]"  # An error must show though the result is unused.
    elif is_lazy or (error and rng.random() < 0.5):
        text = f"list({text})"
    if rng.random() < 0.25:
        text = f"({text}) if a[0] else None"
    return (*lines, f"return {', '.join([text, *seen])}")


def _is_plain(value):
    return isinstance(value, str | tuple | list | set | frozenset | dict | nx.Graph)


def _may_change_its_owner(use):
    owner = _evaluated(use.operands[0], use.names, TYPICAL).value
    is_mutable = isinstance(owner, list | set | dict | nx.Graph)
    return is_mutable and not nx.is_frozen(owner)


def _evaluated(text, names, inputs):
    return _outcome(_defined(f"program = lambda s, a, c, k, g: {text}", "<use>", names), inputs)


def _defined(source, file, names):
    scope = {"__name__": "snippet", "nx": nx, "collections": collections, **names}
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        exec(compile(source, file, "exec"), scope)
    return scope["program"]


def _outcome(program, inputs):
    s, a, c, k, g = inputs
    graph = nx.empty_graph(g)
    graph.add_edges_from(g.edges)
    copy = set(s), dict(a), dict(c), k, nx.freeze(graph)
    try:
        with warnings.catch_warnings(action="ignore"):
            return Outcome(value=program(*copy))
    except Exception as error:
        return Outcome(error=error)
