"""Leads each library's memory through our allocator, and checks with a canary that it really goes there."""
from __future__ import annotations

import ctypes
import sys
from typing import Any

from ..process import native
from ..process.import_hooks import series_of, when_imported
from ..wire import events

_GET_HANDLER_SLOT = 305  # Of PyDataMem_GetHandler in NumPy's C API table.
_OLD_CACHE_SIZES = range(1, 1024)
_OLD_CACHE_DEPTH = 7
_CANARY_BYTES = 24

_drained: list[Any] = []
_uncached = False


def _capsule_pointer(capsule: object, name: bytes | None) -> int:
    function = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return int(function(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name))


def bypass_numpy_cache(numpy: Any) -> None:
    global _uncached
    if _uncached:
        return
    _uncached = True
    if series_of(numpy) >= (1, 22):
        core = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
        table = ctypes.cast(_capsule_pointer(core._ARRAY_API, None), ctypes.POINTER(ctypes.c_void_p))
        handler = ctypes.PYFUNCTYPE(ctypes.py_object)(table[_GET_HANDLER_SLOT])()
        native.process.tensorsleuth_numpy_edit_handler(ctypes.c_void_p(_capsule_pointer(handler, b"mem_handler")))
        return
    native.process.tensorsleuth_numpy_edit_array_type(ctypes.c_void_p(id(numpy.ndarray)))
    with native.heap_paused():
        _drained.extend(numpy.empty(size, "uint8") for size in _OLD_CACHE_SIZES for _ in range(_OLD_CACHE_DEPTH))


def watch(fresh_byte: int | None) -> None:
    """`fresh_byte` is what new blocks should hold, or None if this run's fill makes no canary."""
    def report(allocator: str, address: int) -> None:
        if fresh_byte is not None:
            shows_fill = ctypes.string_at(address, _CANARY_BYTES) == bytes([fresh_byte]) * _CANARY_BYTES
            events.canary(allocator, shows_fill)

    # Each canary follows a freed block of its size, which a cache would hand back.
    def watch_numpy(numpy: Any) -> None:
        bypass_numpy_cache(numpy)
        numpy.ones(_CANARY_BYTES, "uint8")
        canary = numpy.empty(_CANARY_BYTES, "uint8")
        report("NumPy", canary.__array_interface__["data"][0])

    def watch_torch(torch: Any) -> None:
        torch.ones(_CANARY_BYTES, dtype=torch.uint8)
        canary = torch.empty(_CANARY_BYTES, dtype=torch.uint8)
        report("torch", canary.data_ptr())

    address = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t)(("malloc", native.process))(_CANARY_BYTES)
    report("malloc", address)
    native.process.free(ctypes.c_void_p(address))
    if hasattr(native.process, "_Znwm"):  # A preloaded allocator may bring an operator new of its own.
        address = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t)(("_Znwm", native.process))(_CANARY_BYTES)
        report("operator new", address)
    when_imported("numpy", watch_numpy)
    when_imported("torch", watch_torch)
