"""Writes a piece of a graph as a script that needs only torch. The inspector confirms it."""
from __future__ import annotations

import ast
import math
import re
from typing import Any

from ..capture.values import is_tensor
from .judging import Wrong
from .pieces import Piece, placeholders_of
from .trials import Compiler

# Larger inputs are drawn at random, from the same range.
_MOST_LITERAL_ELEMENTS = 256

_FORWARD_RUN = """
def run(function):
    arguments = inputs()
    with {setting}:
        return function(*arguments), arguments
"""
_BACKWARD_RUN = """
def run(function):
    arguments = inputs()
    leaves = [each for each in arguments if getattr(each, "requires_grad", False)]
    with {setting}:
        outputs = function(*(each.clone() if any(each is leaf for leaf in leaves) else each for each in arguments))
    sum((each * torch.randn(each.shape).to(each)).sum() for each in outputs if each.requires_grad).backward()
    return [torch.zeros_like(leaf) if leaf.grad is None else leaf.grad for leaf in leaves]
"""


class CannotWrite(Exception):
    pass


def _function_of(piece: Piece) -> str:
    function = next(each for each in ast.parse(piece.graph.code).body if isinstance(each, ast.FunctionDef))
    renamed = {str(node.target): name for node, name in zip(placeholders_of(piece.graph), piece.call.names)}
    function.args.args = [ast.arg(renamed.get(each.arg, each.arg)) for each in function.args.args[1:]]
    # The graph's code lets go of each value after its last use.
    function.body = [each for each in function.body if not (
        isinstance(each, ast.Assign) and isinstance(each.value, ast.Constant) and each.value.value is None)]
    text: str = getattr(ast, "unparse")(function)
    if "self." in text:
        raise CannotWrite()
    return text


def _values_of(tensor: Any) -> str:
    kind = f"dtype={tensor.dtype}" + ("" if tensor.device.type == "cpu" else f", device='{tensor.device.type}'")
    if 0 < tensor.numel() <= _MOST_LITERAL_ELEMENTS:
        return f"torch.tensor({tensor.tolist()}, {kind})"
    shape = tuple(tensor.shape)
    if not tensor.numel() or tensor.is_complex():
        return f"torch.randn({shape}).to({kind})"
    if not tensor.is_floating_point():
        return f"torch.randint({int(tensor.min())}, {int(tensor.max()) + 1}, {shape}).to({kind})"
    finite = tensor.nan_to_num(0, 0, 0)
    return f"torch.empty({shape}, {kind}).uniform_({float(finite.min()):.4g}, {float(finite.max()):.4g})"


def _input_of(value: Any, needs_gradient: bool) -> str:
    if not is_tensor(value):
        return repr(value)
    repeats = [size > 1 and stride == 0 for size, stride in zip(value.shape, value.stride())]
    stored = value[tuple(slice(0, 1) if repeat else slice(None) for repeat in repeats)]
    text = _values_of(stored)
    if not stored.is_contiguous():
        text = f"torch.empty_strided({tuple(stored.shape)}, {stored.stride()}, dtype={value.dtype}, " \
               f"device='{value.device.type}').copy_({text})"
    text += f".expand({tuple(value.shape)})" if any(repeats) else ""
    return text + (".requires_grad_()" if needs_gradient else "")


def script_of(piece: Piece, wrong: Wrong, compiler: Compiler) -> str:
    call = piece.call
    inputs = "".join(f"        {_input_of(value, needs and call.goes_backward)},\n"
                     for value, needs in zip(call.inputs, call.needs_gradient))
    setting = ["torch.enable_grad()" if call.records_gradients else "torch.no_grad()",
               *(f"torch.autocast('{device}', {dtype})" for device, dtype in call.autocast.items())]
    options = {"backend": compiler.name if compiler.name != "inductor" else None,
               "dynamic": compiler.is_dynamic or None, "options": compiler.options or None}
    given = "".join(f", {name}={value!r}" for name, value in options.items() if value)
    # What rounding explains is far less than this.
    tolerance = f"{wrong.distance / 4:.2g}" if 0 < wrong.distance < math.inf else "1e-2"
    body = (f"{_function_of(piece)}\n\n\ndef inputs():\n    torch.manual_seed(0)\n    return [\n{inputs}    ]\n\n"
            f"{(_BACKWARD_RUN if call.goes_backward else _FORWARD_RUN).format(setting=', '.join(setting))}\n\n"
            f"eager = run(forward)\ncompiled = run(torch.compile(forward{given}))\n"
            f"torch.testing.assert_close(compiled, eager, rtol=0, atol={tolerance}, equal_nan=True)\n")
    imports = {"from math import inf, nan\n\n": r"\b(inf|nan)\b(?!_)", "import torch\n": "torch",
               "from torch import device\n": r"\bdevice\("}
    return "".join(line for line, need in imports.items() if re.search(need, body)) + "\n\n" + body
