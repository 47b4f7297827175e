"""Compiles the user's code so that each value it prints, formats or saves passes through the recorder.

Only the source can name `a + b` in an f-string, or see a NumPy scalar there. An expression is wrapped in a call
that returns its value, so lines, order of evaluation and tracebacks stay as they were.
"""
from __future__ import annotations

import ast
import builtins
import itertools
import sys
import zlib
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from types import CodeType
from typing import Any, Callable, Iterator, Sequence, Union

from ..process.user_code import AGENT_FOLDER, is_user_file
from ..wire.events import Role
from .recorder import Recorder, Site
from .walk import PLAIN_TYPES

HOOK_NAME = "__tensorsleuth__"

# What a hooked expression's value goes to. A function returns what the expression then evaluates to.
Hook = Union[Site, Callable[[Any], Any]]

_PRINT = print
_PRINTERS = {"print", "pprint", "pp", "display"}
_FORMATTERS = {"str", "repr", "ascii", "format"}
# The lower levels are mostly switched off. Where they do print a tensor, library_output sees it.
_LOGGERS = {"warning", "error", "critical", "exception"}
_SAVERS = {"save", "savez", "savez_compressed", "savetxt", "savemat", "save_file", "dump"}
_SAVING_METHODS = {"tofile", "dump"}
_OPTIONS = {"file", "sep", "end", "flush", "stream"}
# Numba and torch.compile read bytecode, and would not know our call.
_COMPILING_DECORATORS = {"jit", "njit", "vectorize", "guvectorize", "cfunc", "script", "compile"}
_LONGEST_NAME = 120
# A long `elif` chain or sum is a deep tree, and rewriting takes three frames for each level.
_DEEPEST_REWRITE = 9000


def callee_name(function: ast.expr) -> str:
    if isinstance(function, ast.Call):
        return callee_name(function.func)
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _literal_text(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _label(node: ast.expr) -> str | None:
    """The name in a literal such as "out:" or "loss =\\n"."""
    lines = (_literal_text(node) or "").strip().splitlines()
    label = lines[-1].strip(" \t:=,;|-#*>") if lines else ""
    return label if any(character.isalnum() for character in label) else None


def _possible_fields(f_string: str) -> Iterator[str]:
    for start in (index + 1 for index, character in enumerate(f_string) if character == "{"):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(f_string))):
            if f_string[end] in "}:!=":
                yield f_string[start:end]


def _spells(text: str, node: ast.expr) -> bool:
    try:
        return ast.dump(ast.parse(f"({text}\n)", mode="eval").body) == ast.dump(node)
    except (SyntaxError, ValueError):
        return False


class Extension(ast.NodeTransformer):
    """One pass of rewriting. The runs that look for an origin add their own."""

    def rewrite(self, tree: ast.Module, path: str, hooks: list[Hook]) -> ast.Module:
        self.path, self._hooks = path, hooks
        rewritten: ast.Module = self.visit(tree)
        return rewritten

    def hook(self, node: ast.expr, hook: Hook) -> ast.expr:
        """An expression that evaluates `node`, and hands its value to `hook` unless it is of a plain type."""
        self._hooks.append(hook)
        call = ast.Call(ast.Name(HOOK_NAME, ast.Load()), [node, ast.Constant(len(self._hooks) - 1)], [])
        return ast.copy_location(call, node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if any(callee_name(decorator) in _COMPILING_DECORATORS for decorator in node.decorator_list):
            return node
        return self.generic_visit(node)


class _Rewriter(Extension):
    def __init__(self, source: str) -> None:
        self._lines = [line.encode() for line in source.split("\n")]

    def _segment(self, node: ast.expr) -> str:
        lines = self._lines[node.lineno - 1:node.end_lineno] or [b""]
        lines[-1] = lines[-1][:node.end_col_offset]
        lines[0] = lines[0][node.col_offset:]
        return b"\n".join(lines).decode(errors="replace")

    def _text(self, node: ast.expr, within: ast.expr) -> str:
        text = self._segment(node)
        # Before Python 3.12, positions inside an f-string can be wrong.
        if sys.version_info < (3, 12) and isinstance(within, ast.JoinedStr):
            candidates = itertools.chain([text], _possible_fields(self._segment(within)))
            text = next((each for each in candidates if _spells(each, node)), f"printed at line {within.lineno}")
        return " ".join(part.strip() for part in text.splitlines())

    def _watched(self, node: ast.expr, within: ast.expr, role: Role = "printed",
                 label: str | None = None) -> ast.expr:
        if isinstance(node, ast.Starred):
            node.value = self._watched(node.value, within, role)
            return node
        if isinstance(node, (ast.Constant, ast.JoinedStr)):
            return self._visited(node)
        name = (label or self._text(node, within))[:_LONGEST_NAME]
        site = Site(name, role, self.path, within.lineno, within.end_lineno or within.lineno)
        return self.hook(self._visited(node), site)

    def _visited(self, node: ast.expr) -> ast.expr:
        result: ast.expr = self.visit(node)
        return result

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self._watched(part.value, node)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.Mod) or _literal_text(node.left) is None:
            return self.generic_visit(node)
        if isinstance(node.right, ast.Tuple):
            node.right.elts = [self._watched(item, node) for item in node.right.elts]
        else:
            node.right = self._watched(node.right, node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = callee_name(node.func)
        is_method = isinstance(node.func, ast.Attribute)
        logs = is_method and name in _LOGGERS and bool(node.args) and _literal_text(node.args[0]) is not None
        if name in _SAVERS or name in _SAVING_METHODS:
            role: Role = "saved"
        elif name in _PRINTERS or logs or (name in _FORMATTERS and (name == "format" or not is_method)):
            role = "printed"
        else:
            return self.generic_visit(node)

        if isinstance(node.func, ast.Attribute) and name in _SAVING_METHODS:
            node.func.value = self._watched(node.func.value, node, role)
        else:
            node.func = self._visited(node.func)
        labels = [None, *(_label(argument) if name == "print" else None for argument in node.args)]
        node.args = [self._watched(argument, node, role, label) for argument, label in zip(node.args, labels)]
        if name == "print" and not is_method and all(keyword.arg not in ("file", None) for keyword in node.keywords):
            for argument in node.args:
                if isinstance(argument, ast.Call) and callee_name(argument.func) == HOOK_NAME:
                    argument.args.append(ast.Name("print", ast.Load()))
        for keyword in node.keywords:
            if keyword.arg in _OPTIONS:
                keyword.value = self._visited(keyword.value)
            else:
                label = keyword.arg if name.startswith("savez") else None
                keyword.value = self._watched(keyword.value, node, role, label)
        return node


class Instrumenter:
    """Also the object that the compiled code calls."""

    def __init__(self, recorder: Recorder, extensions: Sequence[Extension]) -> None:
        self._recorder = recorder
        self.extensions = extensions
        self._hooks: list[Hook] = []

    def __call__(self, value: Any, number: int, printer: object = None) -> Any:
        """`printer` is given if the value goes straight to a function that is called `print`."""
        if type(value) in PLAIN_TYPES:
            return value
        hook = self._hooks[number]
        if not isinstance(hook, Site):
            return hook(value)
        bits = self._recorder.record(hook, value)
        # Past the limits the bits are compared all the same, and formatting them would take most of the run's time.
        if bits and printer is _PRINT and sys.stdout is sys.__stdout__ and hasattr(value, "__len__"):
            return f"<value x{zlib.crc32(bits):08x}>"
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        """cloudpickle sends a function's globals to workers that have no agent."""
        return eval, ("lambda value, *hook: value",)

    def compile(self, path: str) -> CodeType:
        with open(path, "rb") as file:
            source = file.read()
        return self.compile_tree(path, decode_source(source), lambda: ast.parse(source, path))

    def compile_tree(self, path: str, source: str, parse: Callable[[], ast.Module]) -> CodeType:
        if "tensorsleuth" in source and AGENT_FOLDER not in sys.path:
            sys.path.append(AGENT_FOLDER)  # A spawned worker imports the script again, and must find the probe.
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _DEEPEST_REWRITE)
        try:
            tree = parse()
            for extension in (_Rewriter(source), *self.extensions):
                tree = extension.rewrite(tree, path, self._hooks)
            code: CodeType = compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)
        finally:
            sys.setrecursionlimit(limit)
        return code

    def install(self) -> None:
        """From now on, the user's modules are instrumented as they are imported."""
        setattr(builtins, HOOK_NAME, self)
        get_code = SourceFileLoader.get_code

        def get_instrumented_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = loader.get_filename(name)
            return self.compile(path) if is_user_file(path) else get_code(loader, name)

        setattr(SourceFileLoader, "get_code", get_instrumented_code)
