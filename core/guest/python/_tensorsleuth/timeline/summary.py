"""Reduces any value to a digest, and sees whether it holds NaN or inf."""
from __future__ import annotations

import collections
import math
import sys
import types
import zlib
from typing import Any

from ..capture.values import Reader, Unreadable, is_array, is_instance, is_plain_tensor, is_tensor, plain_torch
from ..process import native
from .step_file import INFINITE, NAN, UNREAD

_MASK = (1 << 64) - 1
_DEEPEST = 4
# What a value costs is counted in items, and so many bytes of an array count as one.
_BYTES_OF_AN_ITEM = 4096
# They hold nothing that a script computes. The tensors of a torch module are seen at its operators.
_INERT = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType)
# The state of their objects follows the timing of threads, and is no value of the script's.
_MACHINERY = {"asyncio", "concurrent", "joblib", "logging", "multiprocessing", "queue", "subprocess", "threading",
              "tqdm"}

_hashing = Reader(None)


def digest_of_tensor(tensor: Any) -> int:
    """Raises Unreadable."""
    if is_plain_tensor(tensor) and tensor.layout is sys.modules["torch"].strided:
        if tensor.device.type == "cpu" and not tensor.is_quantized and tensor.is_contiguous():
            try:
                if address := tensor.data_ptr():
                    return native.digest(address, tensor.numel() * tensor.element_size())
            except RuntimeError:  # Under vmap, it has no storage.
                pass
    return _digest_of_any(tensor)


def _digest_of_any(value: Any) -> int:
    description = _hashing.describe(value)
    return int(description["values"]["digest"][:16], 16) if description else 0


def scan_tensor(tensor: Any) -> int:
    if not (tensor.is_floating_point() or tensor.is_complex()) or tensor.layout != sys.modules["torch"].strided:
        return 0
    try:
        with plain_torch():
            plain = tensor.detach()
            if plain.sum().isfinite().item():  # The quick and usual case.
                return 0
            return NAN * bool(plain.isnan().any().item()) | INFINITE * bool(plain.isinf().any().item())
    except (RuntimeError, NotImplementedError):
        return 0


def scan_number(number: float) -> int:
    return 0 if math.isfinite(number) else NAN if math.isnan(number) else INFINITE


class _TooLarge(Exception):
    pass


class Summary:
    """Of one value. It reads the first array whatever its size, and no more than `room` items."""

    def __init__(self, value: Any, room: int, scans: bool) -> None:
        self.flags = self.cost = self.digest = 0
        self._room, self._scans = room, scans
        try:
            self.digest = self._of(value, 0) & _MASK
        except (_TooLarge, Unreadable, RuntimeError):  # Another thread may change a dict while we read it.
            self.flags |= UNREAD

    def _spend(self, items: int) -> None:
        if items and self.cost >= self._room:
            raise _TooLarge
        self.cost += items

    def _of(self, value: Any, depth: int) -> int:
        kind = type(value)
        if kind is float:
            self.flags |= scan_number(value)
            return zlib.crc32(value.hex().encode())
        if kind is int or kind is bool:
            return hash(2 * value)  # Alone, -1 and -2 have one hash.
        if kind is str or kind is bytes:
            return zlib.crc32(value.encode(errors="replace") if kind is str else value)
        if is_tensor(value):
            self._spend(value.numel() * value.element_size() // _BYTES_OF_AN_ITEM)
            self.flags |= scan_tensor(value) if self._scans else 0
            return digest_of_tensor(value)
        if is_array(value):
            return self._of_array(sys.modules["numpy"].asarray(value), depth)
        if depth >= _DEEPEST or issubclass(kind, _INERT):
            return 0
        return self._of_parts(value, kind, depth + 1)

    def _of_array(self, array: Any, depth: int) -> int:
        if array.dtype.hasobject:
            return self._of_items(array.flat, array.size, depth + 1)
        self._spend(array.nbytes // _BYTES_OF_AN_ITEM)
        numpy = sys.modules["numpy"]
        if self._scans and array.dtype.kind in "fc" and not numpy.isfinite(array).all():
            self.flags |= NAN * bool(numpy.isnan(array).any()) | INFINITE * bool(numpy.isinf(array).any())
        if array.flags.c_contiguous and array.dtype.char not in "gG":
            return native.digest(array.__array_interface__["data"][0], array.nbytes)
        return _digest_of_any(array)

    def _of_items(self, items: Any, count: int, depth: int) -> int:
        if self.cost + count > self._room:
            raise _TooLarge
        self.cost += count
        return hash(tuple(self._of(item, depth) for item in items))

    def _of_parts(self, value: Any, kind: type, depth: int) -> int:
        if issubclass(kind, (list, tuple, collections.deque)):
            return self._of_items(value, len(value), depth)
        if issubclass(kind, dict):  # As in a set, the order is no part of what it holds.
            return sum(self._of_items(pair, 2, depth) for pair in dict.items(value))
        if issubclass(kind, (set, frozenset)):
            return sum(self._of_items([item], 1, depth) for item in value)
        package = str(kind.__module__).partition(".")[0]
        if package in _MACHINERY or is_instance(value, "torch.nn", "Module") or is_instance(
                value, "torch.optim", "Optimizer"):
            return 0
        if package in ("pandas", "jaxlib") and hasattr(kind, "__array__"):
            self._spend(1)
            return self._of_array(sys.modules["numpy"].asarray(value), depth)
        return self._of_parts(attributes_of(value), dict, depth)


def attributes_of(value: object) -> dict[str, Any]:
    """Without running any of its code."""
    try:
        attributes = object.__getattribute__(value, "__dict__")
    except (AttributeError, TypeError):
        return {}
    return attributes if type(attributes) is dict else {}
