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


def _made_from_finite(call: Call, output: Any) -> Any:
    """Which elements are not finite though their own operands are. None if that cannot be told."""
    if _short_name(call) not in _ELEMENTWISE - {"log"} or call.written() or any(
            type(argument) is float and scan_number(argument) for argument in call.arguments):
        return None
    new = ~output.isfinite()
    for tensor in call.inputs():
        new &= tensor.isfinite()
    return new


def part_played(call: Call, output: Any, made: int, given: int) -> int:
    if "empty" in call.name:
        return 0
    if not given or ((new := _made_from_finite(call, output)) is not None and new.any().item()):
        return MAKES
    return SPOILS_INFINITY if made & NAN and not given & NAN else 0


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
        new = flat.isnan() if flags & SPOILS_INFINITY else _made_from_finite(call, output)
        index = int((~flat.isfinite() if new is None else new.reshape(-1)).nonzero()[0].item())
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
            if (place.file, place.line) in log.mended_lines:
                log.numpy_has_erred = True
                return
            log.file.remark(step=log.file.count, how=_NUMPY_ERRORS.get(kind, ""))
            part = SPOILS_INFINITY if kind == "invalid value" else MAKES
            log.pass_on(log.add(Label("operator", "NumPy", place), 0, NON_FINITE | part, log.sources_in(frame)))

    set_handling = numpy.seterr

    def call_in_place_of_warning(*arguments: Any, **keywords: Any) -> Any:
        before = set_handling(*arguments, **keywords)
        set_handling(**{kind: "call" for kind, how in numpy.geterr().items()
                        if how in ("warn", "print") and kind != "under"})
        return before

    numpy.seterrcall(add_error)
    call_in_place_of_warning()
    numpy.seterr = call_in_place_of_warning
