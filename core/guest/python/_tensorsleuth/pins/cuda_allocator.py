"""On request, gives torch our allocator for CUDA: see core/guest/heap/cuda_allocator.h."""
from __future__ import annotations

import ctypes
import os
from typing import Any

from ..process import native
from ..wire import events

_ASKED = "TENSORSLEUTH_CUDA_ALLOCATOR"


def _plug_in(torch: Any) -> str:
    """Returns why it could not, or nothing."""
    if not torch.version.cuda:
        return "this torch is not built for CUDA"
    if not hasattr(torch.cuda.memory, "CUDAPluggableAllocator"):
        return "that takes torch 2.0 or later"
    if not ctypes.CFUNCTYPE(ctypes.c_bool)(("tensorsleuth_cuda_start", native.process))():
        return "this torch does not load CUDA's runtime as a shared library"
    try:
        # Without a file, it finds the functions in the process.
        torch.cuda.memory.change_current_allocator(
            torch.cuda.memory.CUDAPluggableAllocator(None, "tensorsleuth_cuda_allocate", "tensorsleuth_cuda_release"))
    except RuntimeError as error:
        return str(error).partition("\n")[0]
    return ""


@native.heap_paused()
def plug_in_if_asked(torch: Any) -> None:
    if _ASKED in os.environ and (obstacle := _plug_in(torch)):
        events.note(f"Our allocator for CUDA was asked for and is not in use: {obstacle}.")


def byte_at(address: int) -> int:
    """-1 if it cannot be read."""
    return int(native.process.tensorsleuth_cuda_byte_at(ctypes.c_void_p(address)))
