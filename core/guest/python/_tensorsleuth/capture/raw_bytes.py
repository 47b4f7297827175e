"""The bits of a small, plain value in a few microseconds, for the thousands that come past the limits."""
from __future__ import annotations

import ctypes
import os
import sys
from typing import Any

from .values import is_array, loaded

_LARGEST_BYTES = 1 << 16
# Valgrind would report our own reading of undefined bytes.
_UNDER_LAUNCHER = "TENSORSLEUTH_HEAP_OFF" in os.environ
# Not long doubles, which have padding.
_PLAIN_NUMPY_TYPES = "?bBhHiIlLqQefdFD"


def _of_tensor(tensor: Any) -> bytes | None:
    if tensor.layout is not sys.modules["torch"].strided or tensor.device.type != "cpu" or tensor.is_quantized:
        return None
    if not tensor.is_contiguous() or (hasattr(tensor, "is_neg") and (tensor.is_neg() or tensor.is_conj())):
        return None
    address, size = tensor.data_ptr(), tensor.numel() * tensor.element_size()
    return ctypes.string_at(address, size) if address and size <= _LARGEST_BYTES else None


def read(value: Any) -> bytes | None:
    """With its shape and dtype; or None if it needs the care of a Reader."""
    kind = type(value)
    if _UNDER_LAUNCHER:
        return None
    if kind is loaded("torch", "Tensor"):
        try:
            bits = _of_tensor(value)
            return bits and f"{value.dtype}{value.shape}".encode() + bits
        except RuntimeError:
            return None
    is_numpys = kind.__module__ == "numpy" and is_array(value)
    if is_numpys and value.dtype.char in _PLAIN_NUMPY_TYPES and value.nbytes <= _LARGEST_BYTES:
        return f"{value.dtype.str}{value.shape}".encode() + bytes(value.tobytes())
    return None
