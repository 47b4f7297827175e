"""Finds the variables that a statement names, and their values in a frame, without running any code."""
from __future__ import annotations

import ast
import inspect
import sys
from types import FrameType
from typing import Any, Iterable, Tuple, Union

from ..capture.instrument import HOOK_NAME
from .summary import attributes_of

# A variable, and then attributes by their names, and constant keys each in a tuple.
Path = Tuple[Union[str, Tuple[object]], ...]

_MISSING = object()
_MODULE_MEMBERS = ("_parameters", "_buffers")


def _path_of(node: ast.AST) -> Path:
    if isinstance(node, ast.Name):
        return () if node.id == HOOK_NAME else (node.id,)
    if isinstance(node, ast.Attribute):
        owner = _path_of(node.value)
        return owner and (*owner, node.attr)
    if isinstance(node, ast.Subscript):
        key = getattr(node.slice, "value", None) if sys.version_info < (3, 9) else node.slice
        owner = _path_of(node.value)
        return owner and (*owner, (key.value if isinstance(key, ast.Constant) else _MISSING,))
    return ()


def written_by(target: ast.AST) -> list[Path]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return [path for item in target.elts for path in written_by(item)]
    path = _path_of(target.value if isinstance(target, ast.Starred) else target)
    return [path] if path else []


def read_by(node: ast.AST) -> list[Path]:
    """With all that leads to each, so `a.b` gives `a` too."""
    paths = (_path_of(each) for each in ast.walk(node) if isinstance(getattr(each, "ctx", None), ast.Load))
    return list(filter(None, dict.fromkeys(paths)))


def name_of(path: Path) -> str:
    return "".join(f".{part}" if isinstance(part, str) else f"[{part[0]!r}]" for part in path)[1:]


def _follow(value: Any, path: Path) -> tuple[Path, Any]:
    """It ends at an array, or at a container whose key is not known. What only a property gives is missing."""
    for length, part in enumerate(path[1:], 1):
        if isinstance(part, str):
            attributes = attributes_of(value)
            holders = (attributes, *(attributes.get(each) for each in _MODULE_MEMBERS))
            value = next((each[part] for each in holders if isinstance(each, dict) and part in each), _MISSING)
        elif isinstance(value, dict) and dict.__contains__(value, part[0]):
            value = dict.__getitem__(value, part[0])
        elif type(value) in (list, tuple) and type(part[0]) is int and part[0] < len(value):
            value = value[part[0]]
        else:
            return path[:length], value
    return path, value


def values_in(frame: FrameType, paths: Iterable[Path]) -> list[tuple[Path, Any]]:
    variables = frame.f_locals
    found = [_follow(variables[name] if name in variables else frame.f_globals.get(name, _MISSING), path)
             for path in paths for name in [str(path[0])]]
    # Before Python 3.13 it is a copy that the frame keeps, with a reference to every value. The script may have it too.
    if type(variables) is dict and frame.f_code.co_flags & inspect.CO_OPTIMIZED and sys.getrefcount(variables) <= 3:
        variables.clear()
    return [(path, value) for path, value in found
            if value is not _MISSING and value is not None and type(value) not in (bool, type(sys))]
