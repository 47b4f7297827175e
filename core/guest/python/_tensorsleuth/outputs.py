"""Finds the calls that are handed the selected block as `out=`, and clears it before one of them on request.

If clearing it cures a finding, that call left those elements unwritten.
"""
from __future__ import annotations

import ast
import ctypes
import inspect
import sys
import types
from typing import Any

from . import events, native, user_code
from .instrument import Extension
from .values import is_array, is_instance, is_tensor
from .walk import Walk


def _address(value: Any) -> int:
    if is_array(value):
        return int(value.__array_interface__["data"][0])
    try:
        return int(value.data_ptr())
    except RuntimeError:  # It has no storage of its own.
        return 0


def _in_selected_block(values: object) -> list[Any]:
    found = (each.value for each in Walk(into_objects=False).find("", values))
    return [value for value in found if native.process.tensorsleuth_heap_is_selected(ctypes.c_void_p(_address(value)))]


def _is_operator(function: Any) -> bool:
    """Compiled code, or torch's or NumPy's own. A class, or the user's function under a decorator, is neither."""
    function = inspect.unwrap(function)
    if isinstance(function, types.BuiltinFunctionType) or is_instance(function, "numpy", "ufunc"):
        return True
    owner = function if isinstance(function, types.FunctionType) else type(function)
    is_module = is_instance(function, "torch.nn", "Module")
    return not is_module and str(owner.__module__).partition(".")[0] in ("torch", "numpy")


def _operator_name(function: Any, output: Any) -> str:
    name = str(getattr(function, "__name__", "an operator"))
    if not is_tensor(output):
        return "numpy." + name if getattr(sys.modules["numpy"], name, None) is function else name
    is_torchs = (getattr(function, "__module__", None) or "torch").startswith("torch")
    schemas = sys.modules["torch"]._C._jit_get_schemas_for_operator("aten::" + name)
    return "aten::" + name if is_torchs and schemas else name


class OutputWatch(Extension):
    def __init__(self, clear_at: dict[str, Any] | None) -> None:
        self._clear_at = clear_at and (clear_at["file"], clear_at["line"])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if any(keyword.arg == "out" for keyword in node.keywords):
            node.func = self.hook(node.func, None)
        return node

    def called(self, function: Any, _: object) -> Any:
        def call(*arguments: Any, out: Any, **keywords: Any) -> Any:
            with native.heap_paused():
                facts = self._inspect(function, out, [arguments, keywords], "where" in keywords)
            result = function(*arguments, out=out, **keywords)
            if facts:  # Only now: a call that raises never claimed to write its output.
                with native.heap_paused():
                    events.emit("output", **facts)
            return result

        return call if _is_operator(function) else function

    def _inspect(self, function: Any, out: Any, inputs: object, masked: bool) -> dict[str, Any]:
        outputs = _in_selected_block([out])
        # An operator that also reads the block may have written every element, from garbage.
        if not outputs or _in_selected_block(inputs):
            return {}
        file, line = user_code.current_line()
        first = outputs[0]
        if self._clear_at == (file, line):
            for output in outputs:
                (output.detach() if is_tensor(output) else output)[...] = 0
        return dict(name=_operator_name(function, first), file=file, line=line, masked=masked,
                    contiguous=first.is_contiguous() if is_tensor(first) else first.flags.c_contiguous)
