"""Two ways to compute eager code again that show how much of a result is rounding."""
from __future__ import annotations

import contextlib
import math
import sys
from typing import Any, Callable

from ..watches.dispatch import tensors_in

_NARROWING = {"float", "half", "bfloat16"}
_UNWRITTEN = {"empty", "empty_like", "empty_strided", "empty_permuted", "new_empty", "new_empty_strided"}
# How many times its real rounding error a result is shaken by, in each trial. Narrow types have few digits to spare.
SHAKES = (8, -8, 16, -16, 32, -32)
_LARGEST_SHAKE_OF_NARROW_TYPES = 2
_MOST_SAMPLED = 4096


def is_available() -> bool:
    return hasattr(getattr(sys.modules["torch"].overrides, "TorchFunctionMode", None), "__enter__")


def wider(dtype: Any) -> Any:
    torch = sys.modules["torch"]
    return torch.complex128 if dtype.is_complex else torch.float64 if dtype.is_floating_point else dtype


def typical_of(sizes: Any) -> Any:
    """The median of those that are not 0. A mean would follow a mask's huge values."""
    sample = sizes.reshape(-1)[::max(1, sizes.numel() // _MOST_SAMPLED) | 1]
    return sample[sample > 0].median() if sample.any() else sample.sum()


def _mapped(change: Callable[[Any], Any], value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_mapped(change, item) for item in value)
    return {key: _mapped(change, item) for key, item in value.items()} if type(value) is dict else change(value)


def _function_mode(handle: Callable[[Any, Any, Any], Any]) -> Any:
    def dispatch(_: Any, function: Any, types: Any, arguments: Any = (), keywords: Any = None) -> Any:
        return handle(function, arguments, keywords or {})

    return type("Precision", (sys.modules["torch"].overrides.TorchFunctionMode,), {"__torch_function__": dispatch})()


class Widening:
    """Within `mode`, all is computed in float64, and tensors that nothing has written hold NaN."""

    def __init__(self) -> None:
        self._twins: dict[int, tuple[Any, Any]] = {}
        self.met_unwritten = False

    def mode(self) -> Any:
        return _function_mode(self._call)

    def widened(self, value: Any) -> Any:
        """A tensor has one twin, so that what is written to that is read again."""
        torch = sys.modules["torch"]
        if isinstance(value, torch.dtype):
            return wider(value)
        if not isinstance(value, torch.Tensor) or value.dtype == wider(value.dtype):
            return value
        if id(value) not in self._twins:
            self._twins[id(value)] = value, value.to(wider(value.dtype))
        return self._twins[id(value)][1]

    def _call(self, function: Any, arguments: Any, keywords: Any) -> Any:
        name = getattr(function, "__name__", "")
        if name in _NARROWING:
            function = sys.modules["torch"].Tensor.double
        result = function(*_mapped(self.widened, arguments), **_mapped(self.widened, keywords))
        if name in _UNWRITTEN and result.is_floating_point():
            self.met_unwritten = True
            result.data.fill_(float("nan"))
        return result


def shaking(times: int) -> Any:
    """Within it, each operator's rounding error is so many times as large, in a random direction.

    One run in float64 does not show that a value lay within rounding of a threshold, as before a ReLU, where any
    other order of summing may change a gradient by far more than a last digit. The negative number
    takes the opposite directions, so that one of the two crosses such a threshold.
    """
    torch = sys.modules["torch"]
    generator = torch.Generator().manual_seed(abs(times))

    def wide_copy(value: Any) -> Any:
        if isinstance(value, torch.Tensor):
            return value.detach().to(wider(value.dtype), copy=True)
        return wider(value) if isinstance(value, torch.dtype) else value

    def call(function: Any, arguments: Any, keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        inputs, outputs = set(map(id, tensors_in(arguments, keywords))), tensors_in(result)
        is_new = [each.is_floating_point() and id(each) not in inputs and each._base is None for each in outputs]
        if not any(is_new) or getattr(function, "__name__", "") in {"__get__", *_UNWRITTEN}:
            return result
        with torch.no_grad(), contextlib.suppress(RuntimeError, TypeError):  # It has no kernel for float64.
            exact = tensors_in(function(*_mapped(wide_copy, arguments), **_mapped(wide_copy, keywords)))
            for output, wide in (pair for pair, new in zip(zip(outputs, exact), is_new) if new):
                is_narrow = torch.finfo(output.dtype).eps > 1e-4
                error = (output - wide).nan_to_num(0, 0, 0).abs()
                # An element may have come out exact by luck. Zeros, as after a ReLU or a mask, are no luck.
                error = error.clamp(min=typical_of(error)) * (output != 0)
                signs = torch.randint(2, output.shape, generator=generator, device="cpu").to(output.device) * 2 - 1
                output.data.add_(error * signs * (math.copysign(_LARGEST_SHAKE_OF_NARROW_TYPES, times) if is_narrow
                                                  else times))
        return result

    return _function_mode(call)
