"""Small changes to the Python of a core: a term dropped, a bound moved by one, a test inverted."""

import ast
import copy
import inspect
import sys
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from pathlib import Path
from types import CodeType

_MOVED = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_INVERTED = {ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}
_NO_RESULT = ("Activity.", "longest_pause")


@dataclass(frozen=True)
class Mutant:
    """In the `function` of a `module`, the expression at `place` becomes `new`."""

    module: str
    function: str
    place: tuple[int, int, int, int]
    old: str
    new: str

    def __str__(self):
        path = self.module.removeprefix("litepqc.").replace(".", "/")
        return f"{path}.py:{self.place[0]}: {self.old}  ->  {self.new}"

    def apply(self):
        """For the rest of this process's life."""
        module, mutant = import_module(self.module), self

        class Replacer(ast.NodeTransformer):
            def visit(self, node):
                if isinstance(node, ast.expr) and _place(node) == mutant.place:
                    return ast.parse(mutant.new, mode="eval").body
                return self.generic_visit(node)

        tree = Replacer().visit(ast.parse(inspect.getsource(module)))
        code = compile(ast.unparse(tree), module.__file__, "exec")
        found = reduce(inspect.getattr_static, self.function.split("."), module)
        function = inspect.unwrap(getattr(found, "fget", None) or getattr(found, "func", found))
        function.__code__ = next(c for c in _codes(code) if c.co_qualname == self.function)


def _codes(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _place(node):
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def lines_run(work):
    """The module and the number of each line of our cores that `work` runs."""
    lines = set()

    def trace(frame, event, _):
        module = frame.f_globals.get("__name__", "")
        if module.startswith("litepqc.cores.") and "sim" not in module.split("."):
            lines.add((module, frame.f_lineno))
            return trace
        return None

    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(None)
    return lines


def mutants_of(module):
    """All of a module's, if it builds hardware."""
    source = Path(import_module(module).__file__).read_text()
    if "Module" not in source:
        return
    for name, function in _functions(ast.parse(source)):
        if "m" in {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}:
            for node in _expressions(function):
                for new in _changes(node):
                    yield Mutant(module, name, _place(node), ast.unparse(node), new)


def _functions(scope, prefix=""):
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node


def _expressions(node):
    """Python's own tests choose what to build, and annotations and profiling change no result."""
    is_simple = isinstance(node, ast.Assign | ast.Expr | ast.Dict)
    if is_simple and any(word in ast.unparse(node) for word in _NO_RESULT):
        return
    if isinstance(node, ast.expr):
        yield node
    for name, value in ast.iter_fields(node):
        if name not in ("test", "annotation", "returns", "ifs"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _expressions(child)


def _changes(node):
    match node:
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            yield from map(ast.unparse, (left, right))
        case ast.UnaryOp(ast.Invert(), operand):
            yield ast.unparse(operand)
        case ast.Compare(left, [operator], [right]) if type(operator) in _MOVED | _INVERTED:
            other = (_MOVED | _INVERTED)[type(operator)]
            yield ast.unparse(ast.Compare(left, [other()], [right]))
            if type(operator) in _INVERTED and not isinstance(right, ast.Attribute):
                yield ast.unparse(ast.Compare(left, [operator], [_plus(right, ast.Add)]))
        case ast.Call(ast.Name("increment" | "every"), [*first, bound]):
            yield ast.unparse(ast.Call(node.func, [*first, _plus(bound, ast.Sub)], []))
        case ast.Call(ast.Attribute(_, "If" | "Elif"), [test]):
            inverse = ast.Compare(copy.copy(test), [ast.Eq()], [ast.Constant(0)])
            yield ast.unparse(ast.Call(node.func, [inverse], []))


def _plus(node, operator):
    return ast.BinOp(node, operator(), ast.Constant(1))
