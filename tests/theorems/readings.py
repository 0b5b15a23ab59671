"""Read a program for inputs of every size, and compare that with Python on some of them."""

import re
from random import Random

import networkx as nx

from reductions.extraction.machine import Ended
from reductions.extraction.problems import ProblemReader
from reductions.extraction.unknowns import Secret, concrete, number_of, size_of, truth_of
from reductions.first_order.theory import Theory
from reductions.first_order.worlds import World
from reductions.solvers.budget import Budget
from tests.reading.programs import ENDINGS, HEAD, OPTIONS, block, compiled, plain

UNREAD = re.compile(
    r"pop|setdefault|NAMES|forest|has_path|& 1|>> 1|f\"|del |ys\[\$N % 3\] \+?=|insert|xs.remove"
    r"|remove_edge|d\[0\] \+=|bump|:=|\$N // \$N|sum\(\[|connected|\$N \* \$N"
)
RULES = {kind: [x for x in options if not UNREAD.search(x)] for kind, options in OPTIONS.items()}
SECRET = Secret("input", ("instance",))


def program_for(seed):
    rng = Random(seed)
    lines = [
        *block(rng, rng.randint(1, 2), [], False, RULES, "xxifff"),
        f"return {rng.choice(ENDINGS)}",
    ]
    return HEAD + "".join(f"    {line}\n" for line in lines)


def arbitrary_inputs():
    n = 4 + size_of(SECRET, lambda real: len(real[4]) - 4)
    s = {x for x in range(n) if truth_of(SECRET, lambda real, x: x in real[0], x)}
    a = {x: truth_of(SECRET, lambda real, x: real[1][x], x) for x in range(3)}
    c = {x: number_of(SECRET, lambda real, x: real[2][x], x) for x in range(3)}
    g = nx.empty_graph(n)
    for u in range(n):
        for v in range(u + 1, n):
            if truth_of(SECRET, lambda real, u, v: real[4].has_edge(u, v), u, v):
                g.add_edge(u, v)
    return s, a, c, number_of(SECRET, lambda real: real[3]), g


def random_inputs(rng):
    n = rng.randint(4, 5)
    members = {x for x in range(n) if rng.random() < 0.5}
    truths, labels = (
        {x: rng.choice(values) for x in range(3)} for values in ((False, True), range(3))
    )
    return (
        members,
        truths,
        labels,
        rng.randrange(4),
        nx.gnp_random_graph(n, 0.5, rng.randrange(999)),
    )


def same(real, read):
    if isinstance(real, tuple) and isinstance(read, tuple):
        return len(real) == len(read) and all(map(same, real, read))
    return real == read if isinstance(real, set | frozenset) else plain(real) == plain(read)


def compared(source, seed, samples=6):
    """On how many inputs the reading claimed a value. It must then be Python's.

    Raises `Unread`, or `OutOfBudget`.
    """
    budget, program, rng = Budget(), compiled(source), Random(seed)
    budget.ceiling = 1_500_000
    reader = ProblemReader(Theory(budget.spend), budget.spend)
    try:
        result = reader.snapshot(reader.call(program, reader.call(arbitrary_inputs, [])), False)
    except Ended:
        return 0
    claims, count = [check.claim for check in reader.checks], 0
    for _ in range(samples):
        state = rng.getstate()
        world = World(40, budget.spend, instance=random_inputs(rng))
        if not all(world.value(claim, {}) for claim in claims):
            continue
        assert all(world.value(fact, {}) for fact in reader.facts), source
        rng.setstate(state)
        try:
            real = program(*random_inputs(rng))
        except Exception as error:
            assert world.guessed, f"Python raises {error!r} on {world.known}\n{source}"
            continue
        if not (isinstance(real, nx.Graph) and nx.number_of_selfloops(real)):
            agree = same(real, concrete(world, result, {}))
            assert agree or world.guessed, f"Python gives {real!r} on {world.known}\n{source}"
            count += agree
    return count
