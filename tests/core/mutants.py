"""Every small change of some kinds to the source code of the papers' four reductions."""

import ast
import copy
import inspect
from random import Random

from reductions.catalog.registry import PAPER_REDUCTIONS, reduction_named

UNCHANGED = {"overhead", "example"}
OPERATORS = {
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
    ast.BitXor: ast.BitAnd,
    ast.LShift: ast.RShift,
    ast.Sub: ast.Add,
    ast.And: ast.Or,
}
COMPARISONS = {ast.NotEq: ast.Eq, ast.Eq: ast.NotEq, ast.Lt: ast.NotEq, ast.GtE: ast.Lt}
NAMES = {"some": "every", "u": "v", "cover": "instance.graph", "none": "one"}
ATTRIBUTES = {"positive": "negated", "negated": "positive"}


def replacements(node):
    def changed(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.BinOp(op=op) | ast.BoolOp(op=op) if type(op) in OPERATORS:
            yield changed(op=OPERATORS[type(op)]())
            yield from (node.left, node.right) if isinstance(node, ast.BinOp) else node.values
        case ast.Compare(ops=[op]) if type(op) in COMPARISONS:
            yield changed(ops=[COMPARISONS[type(op)]()])
        case ast.Call(func=ast.Name(id="not_"), args=[operand]):
            yield operand
        case ast.Call(func=ast.Name(id="without_negations")):
            yield ast.parse("[*h.terms, Term((1 << len(instance.elements)) - 1)]").body[0].value
        case ast.Call(func=ast.Name(id="image"), args=[items, _]):
            yield ast.parse(f"select({ast.unparse(node)}, lambda x: x[0] != 3)").body[0].value
        case ast.Attribute(attr="k"):
            yield ast.BinOp(node, ast.Add(), ast.Constant(1))
        case ast.Attribute(attr="assignment") | ast.Name(id="assignment", ctx=ast.Load()):
            for value in ("not_(x)", "x | (v == 2)"):
                items = f"{{v: {value} for v, x in {ast.unparse(node)}.items()}}"
                yield ast.parse(items).body[0].value
        case ast.Attribute(attr=name) if name in ATTRIBUTES:
            yield changed(attr=ATTRIBUTES[name])
        case ast.Name(id=name, ctx=ast.Load()) if name in NAMES:
            yield ast.parse(NAMES[name]).body[0].value


def mutable_nodes(tree):
    bodies = [
        statement
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef) and function.name not in UNCHANGED
        for statement in function.body
    ]
    return list(dict.fromkeys(node for statement in bodies for node in ast.walk(statement)))


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def all_mutants():
    """(description, source code) pairs."""
    for name in PAPER_REDUCTIONS:
        original = ast.parse(inspect.getsource(inspect.getmodule(reduction_named(name))))
        for place, node in enumerate(mutable_nodes(original)):
            for number in range(len(list(replacements(node)))):
                tree = copy.deepcopy(original)
                old = mutable_nodes(tree)[place]
                new = list(replacements(old))[number]
                change = f"{name}:{old.lineno} {ast.unparse(old)[:40]} -> {ast.unparse(new)[:40]}"
                code = ast.unparse(ast.fix_missing_locations(Replace(old, new).visit(tree)))
                # Without the declared overhead, only a wrong answer or witness can give it away.
                code = code.replace("def overhead", "def _overhead")
                yield change, f"from reductions.logic import *\n{code}"


def seeded_mutants(count, seed=0):
    return Random(seed).sample(list(all_mutants()), count)
