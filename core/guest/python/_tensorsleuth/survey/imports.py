"""Reads what a scenario imports, and which of that can be imported before it starts. Runs none of it."""
from __future__ import annotations

import ast
import os
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, resolve_name
from typing import Iterable, Iterator

from ..process.user_code import is_installed, is_user_file

TENSOR_LIBRARIES = ("numpy", "torch")
# Each reads its number of threads, or starts its pool, as it is imported. So each run must import it for itself.
LIBRARIES_WITH_POOLS = {"numba", "polars", "cv2", "itk", "tensorflow", "keras", "jax", "onnxruntime", "openvino",
                        "duckdb", "taichi", "cupy", "paddle", "mpi4py", "ray"}
_HEAVY_PARTS = ("torch.utils.cpp_extension",)
_HARMLESS_CALLS = ("pytest.", "logging.getLogger.", "dataclass.", "dataclasses.dataclass.")


def find(name: str) -> ModuleSpec | None:
    try:
        return find_spec(name)
    except (ImportError, ValueError):
        return None


def parse(path: str) -> ast.Module:
    with open(path, "rb") as file:
        return ast.parse(file.read(), path)


def _modules_on_the_way(spec: ModuleSpec, name: str) -> Iterator[tuple[str, str]]:
    """The name and file of `a`, `a.b` and `a.b.c`, as far as they exist. `find_spec` would import the first two."""
    prefix, *parts = name.split(".")
    folders = list(spec.submodule_search_locations or ())
    yield prefix, spec.origin or ""
    for part in parts:
        paths = [os.path.join(folder, part) for folder in folders]
        files = [path + ending for path in paths for ending in ("/__init__.py", ".py") if os.path.isfile(path + ending)]
        folders = list(filter(os.path.isdir, paths))
        if not files and not folders:
            return
        prefix += "." + part
        yield prefix, files[0] if files else ""


def _imported_names(statement: ast.AST, package: str) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if not isinstance(statement, ast.ImportFrom):
        return []
    try:
        module = resolve_name("." * statement.level + (statement.module or ""), package)
    except (ImportError, ValueError):
        return []
    return [f"{module}.{alias.name}" for alias in statement.names]


def _unguarded_imports(module: ast.Module) -> list[str]:
    """Also those inside functions, but not those that a `try` makes optional."""
    names, pending = [], list(ast.iter_child_nodes(module))
    while pending:
        node = pending.pop()
        names += [name.partition(".")[0] for name in _imported_names(node, "")]
        if not isinstance(node, (ast.Try, ast.expr)):
            pending.extend(ast.iter_child_nodes(node))
    return [name for name in names if name in TENSOR_LIBRARIES]


def _combines_dict_views(node: ast.AST) -> bool:
    """`a.keys() & b.keys()` is a set."""
    sides = (node.left, node.right) if isinstance(node, ast.BinOp) else ()
    return any(isinstance(side, ast.Call) and getattr(side.func, "attr", "") in ("keys", "items") for side in sides)


def _path_of(callee: ast.expr) -> str:
    """Such as "pytest.fixture."."""
    if isinstance(callee, ast.Call):
        return _path_of(callee.func)
    return _path_of(callee.value) + callee.attr + "." if isinstance(callee, ast.Attribute) else (
        getattr(callee, "id", "") + ".")


def _only_defines(statement: ast.AST) -> bool:
    """Whether running this can change nothing that an import reads, such as os.environ or sys.path."""
    pending = [statement]
    while pending:
        node = pending.pop()
        decorators = getattr(node, "decorator_list", [])
        callees = [node] if isinstance(node, ast.Call) else decorators
        stores = isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store)
        acts = isinstance(node, (ast.Delete, ast.AugAssign, ast.Import, ast.ImportFrom, ast.Raise))
        if stores or acts or not all(_path_of(callee).startswith(_HARMLESS_CALLS) for callee in callees):
            return False
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        pending.extend([getattr(node, "args"), *decorators] if is_function else ast.iter_child_nodes(node))
    return True


class Survey:
    """Reads a scenario and those of the user's modules that it imports."""

    def __init__(self) -> None:
        self.preimports: list[str] = []
        self.missing: list[str] = []
        self.words: set[str] = set()
        # Once a statement may have prepared the ground for an import, each run does its own importing.
        self.undisturbed = True
        self._visited: set[str] = set()

    def read(self, module: ast.Module, package: str = "") -> None:
        for statement in module.body:
            names = _imported_names(statement, package)
            self.follow(names)
            if not names and not _only_defines(statement):
                self.undisturbed = False
        self.missing += sorted({name for name in _unguarded_imports(module) if not find(name)} - set(self.missing))
        for node in ast.walk(module):
            if isinstance(node, (ast.Set, ast.SetComp)) or _combines_dict_views(node):
                self.words.add("set")
            elif isinstance(node, (ast.Name, ast.Attribute)):
                self.words.add(node.id if isinstance(node, ast.Name) else node.attr)
                if _path_of(node) == "torch.compile.":
                    self.words.add("torch.compile")
            elif isinstance(node, ast.ImportFrom):
                self.words.update((node.module or "").split("."))

    def read_file(self, path: str, package: str = "") -> None:
        try:
            self.read(parse(path), package)
        except (OSError, SyntaxError, ValueError, RecursionError):
            self.undisturbed = False  # The run will raise it, in the right place.

    def follow(self, names: Iterable[str]) -> None:
        for name in names:
            top = name.partition(".")[0]
            if top == "tensorsleuth" or top in self.missing:
                continue
            spec = find(top)
            if spec is None:
                self.missing.append(top)
                continue
            is_tensor_library = top in TENSOR_LIBRARIES and bool(spec.submodule_search_locations)
            is_whole = is_tensor_library and not name.startswith(_HEAVY_PARTS)
            for module, file in _modules_on_the_way(spec, top if is_whole else name):
                if module in self._visited:
                    continue
                self._visited.add(module)
                if not is_tensor_library and file.endswith(".py") and is_user_file(file):
                    self.read_file(file, module if file.endswith("/__init__.py") else module.rpartition(".")[0])
                elif self.undisturbed and (is_tensor_library or (
                        os.path.isfile(file) and is_installed(file) and top not in LIBRARIES_WITH_POOLS)):
                    self.preimports.append(module)
