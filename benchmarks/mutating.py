"""Every small change of some kinds to the source code of a built-in reduction."""

import ast
import inspect
from functools import cache
from itertools import permutations, zip_longest
from random import Random
from typing import NamedTuple

from reductions.catalog.registry import reduction_named

UNCHANGED = {"overhead", "example"}
OPERATORS = {
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
    ast.BitXor: ast.BitAnd,
    ast.LShift: ast.RShift,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
COMPARISONS = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
OPPOSITES = {
    name: other
    for pair in [("any", "all"), ("min", "max"), ("positive", "negated"), ("point", "all_but")]
    for name, other in permutations(pair)
}


class Mutant(NamedTuple):
    reduction: str
    place: int
    number: int
    change: str

    def write(self, folder):
        tree = parsed(self.reduction)
        old, new = changes(tree)[self.place]
        code = ast.unparse(ast.fix_missing_locations(Replace(old, new[self.number]).visit(tree)))
        file = folder / f"{self.reduction.replace('-', '_')}_{self.place}_{self.number}.py"
        # Without the declared overhead, only a wrong answer or witness can give it away.
        file.write_text(code.replace("def overhead", "def _overhead"))
        return file


def parsed(name):
    return ast.parse(inspect.getsource(inspect.getmodule(reduction_named(name))))


def replacements(node, partners):
    """``partners`` are the pairs of names that are unpacked together, such as u and v."""

    def changed(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    def one_off():
        return (ast.BinOp(node, op(), ast.Constant(1)) for op in (ast.Add, ast.Sub))

    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.BinOp(op=op) | ast.BoolOp(op=op) if type(op) in OPERATORS:
            yield changed(op=OPERATORS[type(op)]())
            yield from (node.left, node.right) if isinstance(node, ast.BinOp) else node.values
        case ast.Compare(ops=[op]):
            yield from (changed(ops=[other()]) for other in COMPARISONS.get(type(op), ()))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.List(elts=items, ctx=ast.Load()) | ast.Set(elts=items) if len(items) > 1:
            yield from (changed(elts=[x for x in items if x is not gone]) for gone in items)
        case ast.comprehension(target=target, ifs=conditions):
            if conditions:
                yield changed(ifs=[])
            if names := [x.id for x in ast.walk(target) if isinstance(x, ast.Name)]:
                yield changed(ifs=[*conditions, ast.parse(f"{names[0]} != 1", mode="eval").body])
        case ast.AugAssign() | ast.Expr(value=ast.Call()):
            yield ast.Pass()
        case ast.Call(func=ast.Name(id="len" | "sum")):
            yield from one_off()
        case ast.Attribute(attr="k" | "variables" | "total"):
            yield from one_off()
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield changed(attr=OPPOSITES[name])
        case ast.Name(id=name, ctx=ast.Load()):
            others = (y for x, y in [*OPPOSITES.items(), *partners] if x == name)
            yield from (changed(id=other) for other in others)


def nodes_in(node):
    """Annotations and limits on size are left out: no answer depends on them."""
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="within"))):
            return
    yield node
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "annotation", None):
            yield from nodes_in(child)


def changes(tree):
    """Each node of a function's body, with what may take its place."""
    found = {}
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef) and function.name not in UNCHANGED:
            nodes = [node for statement in function.body for node in nodes_in(statement)]
            unpacked = (
                [x.id for x in node.elts if isinstance(x, ast.Name) and x.id != "_"]
                for node in nodes
                if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store)
            )
            partners = sorted({pair for names in unpacked for pair in permutations(names, 2)})
            for node in nodes:
                found.setdefault(node, list(replacements(node, partners)))
    return list(found.items())


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


@cache
def mutants_of(name):
    def short(node):
        return ast.unparse(node).strip()[-40:]

    return [
        Mutant(name, place, number, f"{name}:{place} {short(old)} -> {short(new)}")
        for place, (old, others) in enumerate(changes(parsed(name)))
        for number, new in enumerate(others)
    ]


def interleaved(names, seed=0):
    """All mutants of these reductions, in rounds that take one of each at random."""
    shuffled = (Random(f"{seed} {x}").sample(mutants_of(x), len(mutants_of(x))) for x in names)
    return [mutant for one_round in zip_longest(*shuffled) for mutant in one_round if mutant]
