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


def _unpad_numba_arrays(numba: Any) -> None:
    helpers = getattr(sys.modules.get("numba.core.runtime._nrt_python"), "c_helpers", {})
    if "MemInfo_alloc" not in helpers:
        return
    stand_in_for = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(
        ("tensorsleuth_numba_array_allocator", native.process))
    address = stand_in_for(helpers["MemInfo_alloc"])
    # Older versions call the safe one, which writes a marker of its own over our fill.
    for name in ("MemInfo_alloc_aligned", "MemInfo_alloc_safe_aligned") if address else ():
        helpers[name] = address
        sys.modules["llvmlite.binding"].add_symbol("NRT_" + name, address)  # In case it has registered them already.


def _keep_torch_from_filling(torch: Any) -> None:
    """In deterministic mode `empty` would write NaN over our fill, the same in every run."""
    name = "_set_deterministic_fill_uninitialized_memory"
    set_filling = getattr(torch._C, name, None)
    if set_filling:
        set_filling(False)
        setattr(torch._C, name, lambda mode: set_filling(False))


def take_over() -> None:
    when_imported("numpy", bypass_numpy_cache)
    when_imported("numba", _unpad_numba_arrays)
    when_imported("torch", _keep_torch_from_filling)


def watch(fresh_byte: int | None) -> None:
    """`fresh_byte` is what new blocks should hold, or None if this run's fill makes no canary."""
    def report(allocator: str, address: int) -> None:
        if fresh_byte is not None:
            shows_fill = ctypes.string_at(address, _CANARY_BYTES) == bytes([fresh_byte]) * _CANARY_BYTES
            events.canary(allocator, shows_fill)

    # Each canary follows a freed block of its size, which a cache would hand back.
    def watch_numpy(numpy: Any) -> None:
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
    take_over()
    when_imported("numpy", watch_numpy)
    when_imported("torch", watch_torch)
