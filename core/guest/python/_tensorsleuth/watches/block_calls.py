"""Reports which calls on the selected line return the selected block: the one that made it, then those it goes through.

The callee is looked at as it is called, so no alias hides it.
"""
from __future__ import annotations

import ast
import functools
import sys
import types
from typing import Any

from ..capture.instrument import HOOK_NAME, Extension
from ..process import native
from ..process.user_code import site_of
from ..wire import events
from .selected_block import lies_in_selected_block


def name_of(function: Any) -> str:
    """Its own name, without that of its module or class."""
    while isinstance(function, functools.partial):
        function = function.func
    # Not getattr alone, which would run the `__getattr__` of a proxy.
    has_name = isinstance(function, (type, types.FunctionType, types.BuiltinFunctionType, types.MethodType,
                                     types.MethodDescriptorType))
    is_operator = str(type(function).__module__).partition(".")[0] in ("torch", "numpy")
    own = getattr(function, "__name__", None) if has_name or is_operator else None
    return str(own or type(function).__name__)


class _Call:
    """One call in the source."""

    def __init__(self, masked: bool) -> None:
        self._masked = masked
        self._is_reported = False
        # By frame, since its arguments may recurse. Names only: a bound method would keep its tensor alive.
        self._callees: dict[int, str] = {}

    def begin(self, function: Any) -> Any:
        if not self._is_reported:
            with native.heap_paused():
                self._callees[id(sys._getframe(2))] = name_of(function)
        return function

    def end(self, result: Any) -> Any:
        if not self._is_reported:
            with native.heap_paused():
                name = self._callees.pop(id(sys._getframe(2)), "")
                if any(map(lies_in_selected_block, result if type(result) is tuple else [result])):
                    self._is_reported = True
                    events.block_call(name, self._masked)
        return result


class BlockCallWatch(Extension):
    def __init__(self, site: int) -> None:
        self._site = site

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        first, last = site_of(self.path, node.lineno), site_of(self.path, node.end_lineno or node.lineno)
        if not first <= self._site <= last or getattr(node.func, "id", "") == HOOK_NAME:
            return node
        call = _Call(masked=any(keyword.arg == "where" for keyword in node.keywords))
        node.func = self.hook(node.func, call.begin)
        return self.hook(node, call.end)
