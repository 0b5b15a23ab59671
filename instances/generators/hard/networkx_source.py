"""A networkx graph generator as a family. Its name and arguments are data, and are never run."""

import ast
from collections.abc import Callable
from inspect import signature
from random import Random
from typing import Any

import networkx as nx

from instances.errors import InputError
from instances.generators.hard.family import Draft, Family, Request
from instances.limits import MAX_ENTRIES, MAX_ITEMS, within

PREFIX = "networkx:"
_EXAMPLE = f"'{PREFIX}random_regular_graph(d=5)'"

GraphGenerator = Callable[..., Any]


def named_family(text: str) -> Family:
    """The family for ``networkx:NAME`` or ``networkx:NAME(LITERAL, key=LITERAL)``."""
    name, arguments, keywords = _parse(text.removeprefix(PREFIX))
    return family_of(_generator(name), text, arguments, keywords)


def family_of(
    generator: GraphGenerator,
    name: str,
    arguments: tuple[Any, ...] = (),
    keywords: dict[str, Any] | None = None,
) -> Family:
    """A parameter ``n`` that is left open gets the size, and ``seed`` a random number."""

    def draw(request: Request, rng: Random) -> Draft:
        try:
            accepted = signature(generator)
            call = accepted.bind_partial(*arguments, **keywords or {})
            for parameter, value in (("n", request.size), ("seed", rng.getrandbits(32))):
                if parameter in accepted.parameters and value:
                    call.arguments.setdefault(parameter, value)
            graph = generator(*call.args, **call.kwargs)
        except (nx.NetworkXException, ArithmeticError, AttributeError, LookupError) as error:
            raise InputError(f"{name} failed: {error}") from None
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} failed: {error}; give arguments as in {_EXAMPLE}") from None
        return _draft(graph, name, request)

    return Family(name, draw, (), has_density=False)


def _draft(graph: Any, name: str, request: Request) -> Draft:
    """Directions, repeated edges and self-loops are dropped."""
    if not isinstance(graph, nx.Graph):
        raise InputError(f"{name} gives {type(graph).__name__}, not a graph")
    if request.size and len(graph) != request.size:
        raise InputError(
            f"{name} gives {len(graph):,} vertices, not {request.size:,}; leave out the size, and "
            f"give the generator's own arguments as in {_EXAMPLE}"
        )
    within(len(graph), MAX_ITEMS, "vertices")
    within(graph.number_of_edges(), MAX_ENTRIES, "edges")
    number = {vertex: place for place, vertex in enumerate(graph)}
    return Draft(
        len(graph), [(number[u], number[v]) for u, v in graph.edges() if u != v], request.k
    )


def _parse(text: str) -> tuple[str, tuple[Any, ...], dict[str, Any]]:
    try:
        match ast.parse(text.strip(), mode="eval").body:
            case ast.Name(name):
                return name, (), {}
            case ast.Call(ast.Name(name), arguments, keywords):
                named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in keywords}
                return name, tuple(map(ast.literal_eval, arguments)), named
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        pass
    raise InputError(f"expected a generator's name with plain values, as in {_EXAMPLE}")


def _generator(name: str) -> GraphGenerator:
    for module in (nx.generators, nx.bipartite.generators):
        found: GraphGenerator | None = getattr(module, name, None)
        if callable(found) and not name.startswith("_") and ".generators" in found.__module__:
            return found
    raise InputError(f"networkx has no graph generator named {name!r}")
