"""Compiles the user's code so that each value it prints, formats or saves passes through the recorder.

Only the source can name `a + b` in an f-string, or see a NumPy scalar there. An expression is wrapped in a call
that returns its value, so lines, order of evaluation and tracebacks stay as they were.
"""
from __future__ import annotations

import ast
import builtins
import functools
import itertools
import os
import sys
import zlib
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from types import CodeType
from typing import Any, Callable, Iterator, Sequence, Union

from ..process.import_hooks import when_imported
from ..process.user_code import AGENT_FOLDER, is_user_file
from ..wire.events import Role
from .logged_numbers import Argument, LoggedNumbers
from .number_flow import NumberFlow, callee_name, place_of
from .recorder import Recorder, Site
from .values import is_array, is_tensor
from .walk import PLAIN_TYPES

HOOK_NAME = "__tensorsleuth__"

# What a hooked expression's value goes to. A function returns what the expression then evaluates to.
Hook = Union[Site, Callable[[Any], Any]]

_PRINT = print
_PRINTERS = {"print", "pprint", "pp", "display"}
_FORMATTERS = {"str", "repr", "ascii", "format"}
# The lower levels are mostly switched off. Where they do print a tensor, library_output sees it, and
# logged_numbers sees their numbers.
_LOGGERS = {"warning", "error", "critical", "exception"}
_QUIET_LOGGERS = {"debug", "info", "log"}
SHOWING = {*_PRINTERS, *_LOGGERS, *_QUIET_LOGGERS, "write"}
_SAVERS = {"save", "savez", "savez_compressed", "savetxt", "savemat", "save_file", "dump"}
_SAVING_METHODS = {"tofile", "dump"}
_OPTIONS = {"file", "sep", "end", "flush", "stream"}
# Numba reads bytecode, and would not know our call. For torch.compile, see `_hide_from`.
_COMPILING_DECORATORS = {"jit", "njit", "vectorize", "guvectorize", "cfunc", "script", "compile"}
# Ends the key of a hook inside `print` or `torch.save`, where torch.compile's graph ends with or without it.
_AT_GRAPH_BREAK = "!"
_LONGEST_NAME = 120
# A long `elif` chain or sum is a deep tree, and rewriting takes three frames for each level.
_DEEPEST_REWRITE = 9000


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

    def rewrite(self, tree: ast.Module, path: str, module: str, hooks: dict[str, Hook]) -> ast.Module:
        """`module` names this text of the file, in the same way in every process: code may travel between them."""
        self.path, self._hooks = path, hooks
        self._keys = (f"{module} {type(self).__name__} {number}" for number in itertools.count())
        rewritten: ast.Module = self.visit(tree)
        return rewritten

    def hook(self, node: ast.expr, hook: Hook, key: str = "") -> ast.expr:
        """An expression that evaluates `node`, and hands its value to `hook` unless it is of a plain type."""
        key = key or next(self._keys)
        self._hooks[key] = hook
        return ast.copy_location(ast.Call(ast.Name(HOOK_NAME, ast.Load()), [node, ast.Constant(key)], []), node)

    def hook_any(self, node: ast.expr, hook: Callable[[tuple[Any]], tuple[Any]]) -> ast.expr:
        """The same for a value of any type. The hook takes and returns it in a tuple."""
        unpacking: Any = ast.parse("hooked[0]", mode="eval").body
        unpacking.value = self.hook(ast.copy_location(ast.Tuple([node], ast.Load()), node), hook)
        for each in ast.walk(unpacking.slice):
            ast.copy_location(each, node)
        located: ast.expr = ast.copy_location(unpacking, node)
        return located

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if any(callee_name(decorator) in _COMPILING_DECORATORS for decorator in node.decorator_list):
            return node
        return self.generic_visit(node)


class EverywhereButCompiled(Extension):
    """Also leaves out a function that is compiled by a call, as in `fast = njit(slow)`."""

    def rewrite(self, tree: ast.Module, path: str, module: str, hooks: dict[str, Hook]) -> ast.Module:
        self._compiled = {callee_name(argument) for node in ast.walk(tree) if isinstance(node, ast.Call)
                          and callee_name(node.func) in _COMPILING_DECORATORS for argument in node.args}
        return super().rewrite(tree, path, module, hooks)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if node.name in self._compiled else super().visit_FunctionDef(node)


class _Rewriter(Extension):
    def __init__(self, source: str, flow: NumberFlow, logged: LoggedNumbers) -> None:
        self._flow, self._logged = flow, logged
        self._is_shown = self._breaks_graph = False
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
        site, key = self._argument(node, within, role, label)
        return self.hook(self._visited(node), site, key)

    def _argument(self, node: ast.expr, within: ast.expr, role: Role, label: str | None = None) -> Argument:
        name, key = (label or self._text(node, within))[:_LONGEST_NAME], next(self._keys)
        key += _AT_GRAPH_BREAK if self._breaks_graph else ""
        self._flow.show(node, key)
        lines = within.lineno, within.end_lineno or within.lineno
        return Argument(Site(name, role, self.path, *lines, role == "printed" and not self._is_shown), key)

    def _note_quiet_logging(self, call: ast.Call, name: str) -> None:
        given = call.args[1:] if name == "log" else call.args
        if len(given) > 1 and _literal_text(given[0]) is not None:
            arguments = [self._argument(node, call, "printed") for node in given[1:]]
            for line in range(call.lineno, (call.end_lineno or call.lineno) + 1):
                self._logged.calls[self.path, line] = arguments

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
        name, outer = callee_name(node.func), (self._is_shown, self._breaks_graph)
        self._is_shown |= name in SHOWING
        self._breaks_graph |= self._segment(node.func) in ("print", "torch.save")
        rewritten = self._call(node, name)
        self._is_shown, self._breaks_graph = outer
        return rewritten

    def _call(self, node: ast.Call, name: str) -> ast.AST:
        is_method = isinstance(node.func, ast.Attribute)
        if is_method and name in _QUIET_LOGGERS:
            self._note_quiet_logging(node, name)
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


class _ConversionWatch(EverywhereButCompiled):
    """Sees whether `float(x)` takes its number from a tensor, where that number may be shown."""

    def __init__(self, flow: NumberFlow) -> None:
        self._flow = flow

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if place_of(node) in self._flow.to_results.places and not isinstance(node.args[0], (ast.Constant, ast.Starred)):
            node.args[0] = self.hook(node.args[0], functools.partial(self._converted, place_of(node)))
        return node

    def _converted(self, place: str, value: object) -> object:
        if place not in self._flow.from_tensors.places and (is_tensor(value) or is_array(value)):
            self._flow.from_tensors.add(place)
        return value


class Instrumenter:
    """Also the object that the compiled code calls."""

    def __init__(self, recorder: Recorder, extensions: Sequence[Extension]) -> None:
        self._recorder = recorder
        self.extensions = extensions
        self._hooks: dict[str, Hook] = {}
        self._flow = NumberFlow()
        self._from_tensors = self._flow.from_tensors.places
        self._logged = LoggedNumbers(recorder, self._flow)
        self._is_traced: Callable[[], bool] = bool
        self._defers_prints: Callable[[], bool] = bool
        self._record: Callable[[Site, object, bool], bytes | None] = lambda *given: recorder.record(*given)

    def __call__(self, value: Any, key: str, printer: object = None) -> Any:
        """`printer` is given if the value goes straight to a function that is called `print`."""
        if self._is_traced() and (not key.endswith(_AT_GRAPH_BREAK) or self._defers_prints()):
            return value
        if type(value) in PLAIN_TYPES and key not in self._from_tensors:
            return value
        hook = self._hooks.get(key)
        if not isinstance(hook, Site):
            return hook(value) if hook else value
        bits = self._record(hook, value, key in self._from_tensors)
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
            module = f"{zlib.crc32(os.fsencode(path)):x}-{zlib.crc32(source.encode(errors='replace')):x}"
            self._flow.read(tree, module)
            for extension in (_Rewriter(source, self._flow, self._logged), _ConversionWatch(self._flow),
                              *self.extensions):
                tree = extension.rewrite(tree, path, module, self._hooks)
            code: CodeType = compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)
        finally:
            sys.setrecursionlimit(limit)
        return code

    def _hide_from(self, dynamo: Any) -> None:
        """To torch.compile our call is then the value itself, so it breaks no graph that would otherwise go on."""
        compiler = getattr(sys.modules["torch"], "compiler", None)
        self._is_traced = getattr(compiler, "is_dynamo_compiling", getattr(dynamo, "is_compiling", bool))
        if hasattr(dynamo.config, "reorderable_logging_functions"):
            self._defers_prints = dynamo.assume_constant_result(
                lambda: bool(dynamo.config.reorderable_logging_functions))
        # Where it leaves the user's frame alone, it would take up ours.
        self._record = dynamo.disable(self._record)
        if hasattr(dynamo.eval_frame, "skip_code"):
            dynamo.eval_frame.skip_code(Instrumenter.__call__.__code__)

    def install(self) -> None:
        """From now on, the user's modules are instrumented as they are imported."""
        setattr(builtins, HOOK_NAME, self)
        when_imported("torch._dynamo", self._hide_from)
        self._logged.install()
        get_code = SourceFileLoader.get_code

        def get_instrumented_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = loader.get_filename(name)
            return self.compile(path) if is_user_file(path) else get_code(loader, name)

        setattr(SourceFileLoader, "get_code", get_instrumented_code)
