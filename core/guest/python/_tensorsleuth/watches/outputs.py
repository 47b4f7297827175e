"""Finds the calls that are handed the selected block as their output, and clears it before one of them on request.

If clearing it cures a finding, that call left those elements unwritten.
"""
from __future__ import annotations

import ast
import functools
import inspect
import sys
import types
from typing import Any, Callable

from ..capture.instrument import Extension
from ..capture.number_flow import callee_name
from ..capture.values import is_instance, is_tensor
from ..capture.walk import Walk
from ..process import native, user_code
from ..wire import events
from .selected_block import lies_in_selected_block

# The collectives of torch.distributed that promise to fill their first argument.
_COLLECTIVES = {"broadcast", "recv", "irecv", "scatter", "all_gather", "all_gather_into_tensor", "reduce_scatter",
                "reduce_scatter_tensor", "all_to_all", "all_to_all_single"}


def _in_selected_block(values: object) -> list[Any]:
    return [each.value for each in Walk(into_objects=False).find("", values) if lies_in_selected_block(each.value)]


def _is_operator(function: Any) -> bool:
    """Compiled code, or torch's or NumPy's own. A class, or the user's function under a decorator, is neither."""
    function = inspect.unwrap(function)
    if isinstance(function, types.BuiltinFunctionType) or is_instance(function, "numpy", "ufunc"):
        return True
    owner = function if isinstance(function, types.FunctionType) else type(function)
    is_module = is_instance(function, "torch.nn", "Module")
    return not is_module and str(owner.__module__).partition(".")[0] in ("torch", "numpy")


def _is_collective(function: Any) -> bool:
    return str(getattr(function, "__module__", "")).startswith("torch.distributed")


def _output_and_inputs(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[object, object]:
    if not _is_collective(function):
        return keywords.get("out"), [arguments, [value for name, value in keywords.items() if name != "out"]]
    given = inspect.signature(function).bind_partial(*arguments, **keywords).arguments
    sends = function.__name__ == "broadcast" and given.get("src") in (None, sys.modules["torch"].distributed.get_rank())
    output, *inputs = given.values() or [None]
    return None if sends else output, inputs


def _operator_name(function: Any, output: Any) -> str:
    name = str(getattr(function, "__name__", "an operator"))
    if _is_collective(function):
        return "torch.distributed." + name
    if not is_tensor(output):
        return "numpy." + name if getattr(sys.modules["numpy"], name, None) is function else name
    is_torchs = (getattr(function, "__module__", None) or "torch").startswith("torch")
    schemas = sys.modules["torch"]._C._jit_get_schemas_for_operator("aten::" + name)
    return "aten::" + name if is_torchs and schemas else name


class OutputWatch(Extension):
    def __init__(self, clear_at: list[str | int]) -> None:
        self._clear_at = tuple(clear_at)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if any(keyword.arg == "out" for keyword in node.keywords) or callee_name(node.func) in _COLLECTIVES:
            node.func = self.hook(node.func, self._watched)
        return node

    def _watched(self, function: Any) -> Any:
        def call(*arguments: Any, **keywords: Any) -> Any:
            with native.heap_paused():
                output, inputs = _output_and_inputs(function, arguments, keywords)
                report = self._inspect(function, output, inputs, "where" in keywords)
            result = function(*arguments, **keywords)
            if report:  # Only now: a call that raises never claimed to write its output.
                with native.heap_paused():
                    report()
            return result

        return call if _is_operator(function) else function

    def _inspect(self, function: Any, out: Any, inputs: object, masked: bool) -> Callable[[], None] | None:
        outputs = _in_selected_block([out])
        # An operator that also reads the block may have written every element, from garbage.
        if not outputs or _in_selected_block(inputs):
            return None
        at = user_code.current_line()
        first = outputs[0]
        if self._clear_at == at:
            for output in outputs:
                (output.detach() if is_tensor(output) else output)[...] = 0
        contiguous = first.is_contiguous() if is_tensor(first) else first.flags.c_contiguous
        return functools.partial(events.output_call, _operator_name(function, first), at, masked, contiguous)
