"""Says what an interpreter has, and what a script needs of it, without running any of the script."""
from __future__ import annotations

import ast
import json
import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec

from .user_code import is_user_file

TENSOR_LIBRARIES = ("numpy", "torch")


def _find(name: str) -> ModuleSpec | None:
    try:
        return find_spec(name)
    except (ImportError, ValueError):
        return None


def _imported_names(statement: ast.AST) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name.partition(".")[0] for alias in statement.names]
    if isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
        return [statement.module.partition(".")[0]]
    return []


def _unguarded_imports(module: ast.Module) -> list[str]:
    """Also those inside functions, but not those that a `try` makes optional."""
    names, pending = [], list(ast.iter_child_nodes(module))
    while pending:
        node = pending.pop()
        names += _imported_names(node)
        if not isinstance(node, (ast.Try, ast.expr)):
            pending.extend(ast.iter_child_nodes(node))
    return [name for name in names if name in TENSOR_LIBRARIES]


def _combines_dict_views(node: ast.AST) -> bool:
    """`a.keys() & b.keys()` is a set."""
    sides = (node.left, node.right) if isinstance(node, ast.BinOp) else ()
    return any(isinstance(side, ast.Call) and getattr(side.func, "attr", "") in ("keys", "items") for side in sides)


def _parse(path: str) -> ast.Module:
    with open(path, "rb") as file:
        return ast.parse(file.read(), path)


def _only_defines(statement: ast.AST) -> bool:
    """Whether running this can change nothing that an import reads, such as os.environ or sys.path."""
    pending = [statement]
    while pending:
        node = pending.pop()
        stores = isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store)
        acts = isinstance(node, (ast.Call, ast.Delete, ast.AugAssign, ast.Import, ast.ImportFrom, ast.Raise))
        if stores or acts or getattr(node, "decorator_list", None):
            return False
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        pending.extend([getattr(node, "args")] if is_function else ast.iter_child_nodes(node))
    return True


class _Survey:
    """Reads a script and those of the user's modules that it imports."""

    def __init__(self) -> None:
        self.preimports: list[str] = []
        self.missing: list[str] = []
        self.words: set[str] = set()
        self._visited: set[str] = set()
        # Once a statement may have prepared the ground for an import, each run does its own importing.
        self._undisturbed = True

    def read(self, module: ast.Module) -> None:
        for statement in module.body:
            names = _imported_names(statement)
            for name in names:
                self._follow(name, at_top=True)
            if not names and not _only_defines(statement):
                self._undisturbed = False
        for name in _unguarded_imports(module):
            self._follow(name, at_top=False)
        for node in ast.walk(module):
            if isinstance(node, (ast.Set, ast.SetComp)) or _combines_dict_views(node):
                self.words.add("set")
            elif isinstance(node, (ast.Name, ast.Attribute)):
                self.words.add(node.id if isinstance(node, ast.Name) else node.attr)
            elif isinstance(node, ast.ImportFrom):
                self.words.update((node.module or "").split("."))

    def _follow(self, name: str, at_top: bool) -> None:
        if name in self._visited or name == "tensorsleuth":
            return
        self._visited.add(name)
        spec = _find(name)
        if spec is None:
            self.missing.append(name)
        elif not at_top:
            self._visited.remove(name)
        elif name in TENSOR_LIBRARIES and spec.submodule_search_locations:
            if self._undisturbed:
                self.preimports.append(name)
        elif spec.origin and spec.origin.endswith(".py") and is_user_file(spec.origin):
            try:
                self.read(_parse(spec.origin))
            except (OSError, SyntaxError, ValueError):
                self._undisturbed = False  # The run will raise it, in the right place.


def _describe_script(path: str) -> dict[str, object]:
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    survey = _Survey()
    try:
        with open(path, "rb") as file:
            compile(file.read(), path, "exec", dont_inherit=True)
        survey.read(_parse(path))
    except SyntaxError as error:
        return {"syntax_error": error.msg, "line": error.lineno or 0}
    except (ValueError, RecursionError) as error:
        return {"syntax_error": str(error), "line": 0}
    if "torch" in survey.preimports and "optim" in survey.words:
        survey.preimports.append("torch._dynamo")  # In torch 2, the first optimizer spends seconds importing it.
    return {
        "preimports": survey.preimports,
        "missing": survey.missing,
        "uses_hashes": bool(survey.words & {"set", "frozenset", "hash"}),
    }


def _installed_version(name: str) -> str | None:
    """From the package's files: importing torch takes seconds."""
    spec = _find(name)
    if spec is None or not spec.origin:
        return None
    try:
        for statement in _parse(os.path.join(os.path.dirname(spec.origin), "version.py")).body:
            if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
                if any(getattr(target, "id", "") in ("__version__", "version") for target in statement.targets):
                    return str(statement.value.value)
    except (OSError, SyntaxError):
        pass
    from importlib import metadata

    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "of unknown version"


def main(arguments: list[str]) -> None:
    description: dict[str, object] = {"executable": sys.executable, "version": sys.version.split()[0]}
    if _find("_ctypes") is None:
        sys.exit("it was built without ctypes")
    if arguments:
        description.update(_describe_script(arguments[0]))
    else:
        versions = {name: _installed_version(name) for name in TENSOR_LIBRARIES}
        description["libraries"] = {name: version for name, version in versions.items() if version}
    # On a line of its own, since a sitecustomize may have printed before us.
    print("\n" + json.dumps(description))
