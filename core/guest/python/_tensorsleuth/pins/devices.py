"""Decides for each device how its memory gets the fills, and tries that with a canary when the device is first used."""
from __future__ import annotations

import ctypes
import functools
import os
import sys
from typing import Any, Callable

from ..process import native
from ..process.import_hooks import when_imported
from ..wire import events
from . import cuda_allocator, empty_tensors, stand_ins

_CANARY_BYTES = 24
# torch's modules for these start their device when it is first needed.
_STARTED_LATE = ("cuda", "xpu")
_BACKEND_MODULES = ("torch._lazy.ts_backend", "torch_xla", "torch_npu")
_REFUSALS = (RuntimeError, TypeError, AttributeError)


@functools.lru_cache(maxsize=None)
def _asks(name: str, *parameters: Any) -> Callable[..., bool]:
    return ctypes.PYFUNCTYPE(ctypes.c_bool, *parameters)((name, native.process))


def _is_ours(tensor: Any) -> bool:
    storage = stand_ins.storage_of(tensor)
    return storage is not None and _asks("tensorsleuth_heap_owns", ctypes.c_void_p)(storage.data_ptr())


def _contents_of_canaries(device: Any, is_ours: bool) -> list[int]:
    """The bytes of all memory that should hold the fill."""
    torch = sys.modules["torch"]
    options = {"dtype": torch.uint8, "device": device}
    canaries = [torch.empty(_CANARY_BYTES, **options), torch.empty_strided([_CANARY_BYTES], [1], **options),
                torch.empty(1, **options).resize_(_CANARY_BYTES)]
    with native.heap_paused():
        contents = [byte for canary in canaries for byte in canary.cpu().tolist()]
        if is_ours:
            address = canaries[0].data_ptr()
            contents += map(cuda_allocator.byte_at, (address - 1, address + _CANARY_BYTES))
            canaries[0].copy_(torch.zeros(_CANARY_BYTES, dtype=torch.uint8))
            del canaries[0]
            contents.append(cuda_allocator.byte_at(address))
    return contents


class _Devices:
    def __init__(self, fresh_byte: int | None) -> None:
        self._fresh_byte = fresh_byte
        self._tried: set[str] = set()

    def __call__(self, tensor: Any, old_bytes: int) -> None:
        if _asks("tensorsleuth_heap_is_paused")():
            return
        with native.heap_paused():
            if tensor.layout is not sys.modules["torch"].strided or tensor.is_quantized or not tensor.numel():
                return
            device, is_ours = tensor.device, _is_ours(tensor)
            is_due = device.type not in self._tried and not empty_tensors.is_recording_graph(tensor)
            try:
                if not is_ours:
                    empty_tensors.fill(tensor, old_bytes)
            except _REFUSALS:
                events.device(device.type, "unshown")
        if is_due:
            self._try(device, is_ours)

    def _try(self, device: Any, is_ours: bool) -> None:
        """Every run allocates alike, whether or not its fill makes a canary."""
        self._tried.add(device.type)
        try:
            contents = _contents_of_canaries(device, is_ours)
        except _REFUSALS:
            contents = []
        with native.heap_paused():
            shows_fill = set(contents) == {self._fresh_byte}
            events.device(device.type, "unshown" if not shows_fill else "everything" if is_ours else "empty tensors")

    def watch(self, torch: Any) -> None:
        install = functools.partial(stand_ins.install, torch, self)
        cuda_allocator.plug_in_if_asked(torch)
        if not stand_ins.are_possible(torch):
            return
        if _is_ours(torch.empty(1)):
            self._tried.add("cpu")
        else:
            install()
        for name in _STARTED_LATE:
            if getattr(torch.version, name, None) or (name == "cuda" and torch.version.hip):
                with native.heap_paused():
                    getattr(torch, name)._lazy_call(install)
        for name in _BACKEND_MODULES:
            when_imported(name, lambda _: install())


def watch(fresh_byte: int | None) -> None:
    """`fresh_byte` is what new blocks should hold, or None if this run's fill makes no canary."""
    if "TENSORSLEUTH_HEAP_OFF" not in os.environ and os.environ.get("TENSORSLEUTH_DEVICE_FILLS") != "0":
        when_imported("torch", _Devices(fresh_byte).watch)
