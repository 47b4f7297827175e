"""Tells an operator that makes a NaN or inf from one that passes it on or was asked for it, and says how it did."""
from __future__ import annotations

import math
import sys
from typing import Any

from ..capture.values import is_tensor
from ..watches.dispatch import Call
from .log import Label, Log
from .step_file import INFINITE, MAKES, NAN, NON_FINITE, SPOILS_INFINITY
from .summary import scan_number, scan_tensor

# For each, the place of the argument that must not be 0.
_DIVISIONS = {"div": 1, "floor_divide": 1, "fmod": 1, "remainder": 1, "reciprocal": 0, "rsqrt": 0, "pow": 0,
              "addcdiv": 2}
_DOMAINS = {"log": "logarithm", "log2": "logarithm", "log10": "logarithm", "sqrt": "square root",
            "rsqrt": "square root", "acos": "arc cosine", "asin": "arc sine"}
_GROWING = {"exp", "exp2", "expm1", "sinh", "cosh", "pow", "prod", "cumprod", "div", "reciprocal", "_to_copy"}
_ELEMENTWISE = {*_DIVISIONS, *_DOMAINS, *_GROWING, "add", "sub", "mul", "log1p", "atanh"} - {"prod", "cumprod"}
_NUMPY_ERRORS = {"divide by zero": "a division by 0 or a logarithm of 0", "overflow": "an overflow",
                 "invalid value": "an invalid operation, such as 0 / 0 or the square root of a negative number"}


def _short_name(call: Call) -> str:
    return call.name.partition("::")[2].rstrip("_")


def given_to(call: Call) -> int:
    """The NaN and inf among its inputs. A number counts, as in `masked_fill(mask, -inf)`."""
    flags = 0
    for tensor in call.inputs():
        flags |= scan_tensor(tensor)
    for argument in (*call.arguments, *call.keywords.values()):
        # As the order of a norm, an inf is no operand.
        flags |= scan_number(argument) if type(argument) is float and "norm" not in call.name else 0
    if _short_name(call) == "log" and not call.written() and not call.arguments[0].ne(0).logical_and(
            call.arguments[0].ne(1)).any().item():
        flags |= INFINITE  # The usual way from a mask of ones and zeros to one that is added.
    return flags


def part_played(call: Call, made: int, given: int) -> int:
    if "empty" in call.name or given & NAN:
        return 0
    if given & INFINITE:
        return SPOILS_INFINITY if made & NAN else 0
    return MAKES


def _operands_at(call: Call, output: Any, index: int) -> list[Any]:
    """None for what the operator has written over."""
    written = call.written()
    return [None if any(argument is each for each in written)
            else argument.expand(output.shape).reshape(-1)[index].item() if is_tensor(argument) else argument
            for argument in call.arguments if is_tensor(argument) or type(argument) in (int, float)]


def _overflows(call: Call, output: Any) -> bool:
    least = math.sqrt(sys.modules["torch"].finfo(output.dtype).max) / 100
    return _short_name(call) in _GROWING or any(
        each.is_floating_point() and each.numel() and each.abs().max().item() > least for each in call.inputs())


def explain(call: Call, output: Any, flags: int) -> str:
    """Such as "a division by 0, where div(0.5, 0) gives inf". It may be empty."""
    name = _short_name(call)
    try:
        flat = output.reshape(-1)
        index = int((flat.isnan() if flags & SPOILS_INFINITY else ~flat.isfinite()).nonzero()[0].item())
        operands = _operands_at(call, output, index) if name in _ELEMENTWISE else []
        result = flat[index].item()
        if flags & SPOILS_INFINITY:
            kind = "an inf that turns into NaN"
        elif operands[_DIVISIONS.get(name, len(operands)):][:1] == [0]:
            kind = "a division by 0"
        elif name in _DOMAINS and operands[0] is not None:
            return f"the {_DOMAINS[name]} of {operands[0]:.4g}"
        elif flags & INFINITE and _overflows(call, output):
            kind = f"an overflow of {str(output.dtype).rpartition('.')[2]}"
        else:
            kind = ""
    except (RuntimeError, NotImplementedError, IndexError):
        return ""
    if not operands or None in operands:
        return kind
    example = f"{name.lstrip('_')}({', '.join(f'{each:.4g}' for each in operands)}) gives {result:.4g}"
    return f"{kind}, where {example}" if kind else example


def watch_numpy(numpy: Any, log: Log) -> None:
    """Code that silences these errors with `errstate`, as pandas does, means what comes of them."""
    def add_error(kind: str, _: int) -> None:
        if not log.is_open():
            return
        with log:
            place, _, frame = log.whereabouts.here()
            sources = log.sources_in(frame)
            was_given_nan = any(log.flags[each] & NAN and not log.flags[each] & MAKES for each in sources)
            if not log.means_non_finite(frame) and not (kind == "invalid value" and was_given_nan):
                log.file.remark(step=log.file.count, how=_NUMPY_ERRORS.get(kind, ""))
                part = SPOILS_INFINITY if kind == "invalid value" else MAKES
                log.pass_on(log.add(Label("operator", "NumPy", place), 0, NON_FINITE | part, sources))

    numpy.seterrcall(add_error)
    numpy.seterr(divide="call", over="call", invalid="call")
