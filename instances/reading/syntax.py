"""From a function to its syntax tree, and back."""

import ast
import dis
import linecache
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any

Definition = ast.FunctionDef | ast.Lambda
OPERATORS: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.BitOr: "or_",
    ast.BitAnd: "and_", ast.BitXor: "xor", ast.MatMult: "matmul", ast.USub: "neg", ast.UAdd: "pos",
    ast.Invert: "invert", ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt",
    ast.GtE: "ge",
}  # fmt: skip
_JUMPS = {*dis.hasjrel, *dis.hasjabs}


def definition_of(function: FunctionType) -> Definition | None:
    """None if the source cannot be found, or is no longer what the function was compiled from."""
    code = function.__code__
    for _ in range(2):
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        if found := _definitions(text, code.co_filename).get(_fingerprint(code)):
            return found
        linecache.checkcache(code.co_filename)
    return None


def recompiled(function: FunctionType, definition: ast.FunctionDef, **extra: Any) -> FunctionType:
    """The changed definition as a function with the same globals, which sees the extra names."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cells |= {name: CellType(value) for name, value in extra.items()}
    outer: Any = ast.parse(f"def outer({', '.join(cells)}): pass")
    outer.body[0].body = [definition]
    module = compile(ast.fix_missing_locations(outer), function.__code__.co_filename, "exec")
    [code] = (x for x in codes_in(module) if x.co_qualname == f"outer.<locals>.{definition.name}")
    closure = tuple(cells[name] for name in code.co_freevars)
    return FunctionType(code, function.__globals__, None, function.__defaults__, closure)


@lru_cache(maxsize=64)
def _definitions(text: str, file: str) -> dict[Any, Definition]:
    try:
        tree = ast.parse(text)
        module = compile(tree, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return {}
    nodes = [node for node in ast.walk(tree) if isinstance(node, Definition)]
    found = {}
    for code in codes_in(module):
        spans = [x for x in code.co_positions() if None not in x and x[2:] != (0, 0)]
        fitting = [node for node in nodes if _defines(node, code, spans)]
        if fitting:
            found[_fingerprint(code)] = fitting[-1]  # Of lambdas inside each other, the innermost.
    return found


def _defines(node: Any, code: CodeType, spans: list[Any]) -> bool:
    if isinstance(node, ast.FunctionDef):
        first = min([node.lineno, *(x.lineno for x in node.decorator_list)])
        return (node.name, first) == (code.co_name, code.co_firstlineno)
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    inside = [start <= (x[0], x[2]) and (x[1], x[3]) <= end for x in spans]
    return (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno) and all(inside)


def codes_in(code: CodeType) -> list[CodeType]:
    return [
        code,
        *(x for inner in code.co_consts if isinstance(inner, CodeType) for x in codes_in(inner)),
    ]


def _fingerprint(code: CodeType) -> Any:
    """What a change to the source would alter, and compiling it apart from its module would not."""
    constants = [
        _fingerprint(x) if isinstance(x, CodeType) else (type(x), x) for x in code.co_consts
    ]
    calls = ("PUSH_NULL", "LOAD_METHOD", "LOAD_ATTR", "CACHE", "EXTENDED_ARG")
    steps = [
        (
            x.opname,
            x.positions,
            None if x.opcode in _JUMPS or x.opname == "LOAD_CONST" else x.argval,
        )
        for x in dis.get_instructions(code)
        if x.opname not in calls
    ]
    return code.co_name, code.co_firstlineno, code.co_names, tuple(constants), tuple(steps)
