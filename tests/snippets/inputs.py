"""The small instance that every snippet runs on, and the expressions that it takes as operands.

A snippet is a function of five inputs:

    s   a set of vertices
    a   a dict from 0, 1 and 2 to truth values
    c   a dict from 0, 1 and 2 to labels from 0 to 2
    k   an integer from 0 to 3
    g   a frozen graph on the vertices 0 to 3
"""

from itertools import combinations
from typing import NamedTuple

import networkx as nx

VERTICES = range(4)


class Inputs(NamedTuple):
    s: set
    a: dict
    c: dict
    k: int
    g: nx.Graph

    def __str__(self):
        return f"s={self.s}, a={self.a}, c={self.c}, k={self.k}, edges={list(self.g.edges)}"


def inputs_of(members, truths, labels, k, edges):
    graph = nx.empty_graph(VERTICES)
    graph.add_edges_from(edges)
    return Inputs(
        set(members), dict(enumerate(truths)), dict(enumerate(labels)), k, nx.freeze(graph)
    )


def random_inputs(rng):
    """Empty and full sets and graphs come often, since errors hide there."""
    in_set, in_graph = (rng.choice([0, 0.5, 0.5, 0.5, 1]) for _ in range(2))
    return inputs_of(
        [v for v in VERTICES if rng.random() < in_set],
        [rng.random() < 0.5 for _ in range(3)],
        [rng.randrange(3) for _ in range(3)],
        rng.randrange(4),
        [edge for edge in combinations(VERTICES, 2) if rng.random() < in_graph],
    )


TYPICAL = inputs_of([0, 1, 3], [True, True, False], [1, 2, 0], 2, [(0, 1), (0, 2), (1, 2), (2, 3)])
BARE = inputs_of([], [False] * 3, [0] * 3, 0, [])

# One kind of value to a row. A row is chosen first, so a long row is no likelier than a short one.
OPERANDS = [
    ["0", "1", "2", "-1", "7"],
    ["k", "c[0]", "c[1]", "len(s)"],
    ["a[0]", "a[1]", "True", "False"],
    ["None", "'ab'", "1.0", "0.5", "(None if a[1] else 1)", "('x' if a[1] else 'y')"],
    ["(0, 1)", "(c[0], c[1])", "[0, 1]", "[c[0], 3]", "{0, 1}", "{c[0], 3}", "(0, 1, 2)"],
    ["[2, 0, 1]", "[c[0], c[1], k]", "[v for v in g if v in s]", "sorted(s)", "tuple(sorted(s))"],
    ["s", "set(s)", "frozenset(s)", "{1, 2}", "frozenset({1, 2})"],
    ["range(3)", "range(k)", "(v for v in g if v in s)", "iter([1, 0])", "a.values()"],
    [
        "c",
        "{0: 1, 2: 3}",
        "{v: v + 1 for v in g if v in s}",
        "{(0, 1): k}",
        "collections.Counter(sorted(s))",
        "collections.defaultdict(int, {0: 1})",
    ],
    [
        "c.items()",
        "{v: 1 for v in g if v in s}.keys()",
        "{v: v for v in g if v in s}.values()",
        "{v: 0 for v in g if v in s}.items()",
    ],
    [
        "[(0, 1), (1, 3)]",
        "[(0, c[0] + 1)]",
        "[(v, 4) for v in g if v in s]",
        "list(g.edges)",
        "[[0, 1], [k, 5]]",
        "[(0, 1, {})]",
        "[{0, 1}, s]",
    ],
    ["g", "g", "g.copy()", "g.to_directed()", "nx.path_graph(3)", "nx.DiGraph([(0, c[0] + 1)])"],
    ["g.edges", "g.nodes", "g.degree", "g.adj", "g[0]", "g.edges(0)", "g.neighbors(1)"],
    ["(lambda v: -v)", "(lambda v: v in s)", "(lambda u, v: u < v)", "abs", "int", "list"],
]
EMPTY = ["[]", "()", "set()", "{}", "''", "nx.Graph()", "[v for v in s if v > 9]", "iter(())"]
