"""Tells whether a value lies in the block that the allocator selected last."""
from __future__ import annotations

import ctypes
from typing import Any

from ..capture.values import is_array, is_instance, is_placeholder, is_tensor
from ..pins import empty_tensors, stand_ins
from ..process import native

_STORAGES = ("_StorageBase", "TypedStorage", "_TypedStorage")


def _address(value: Any) -> int:
    if is_array(value):
        return int(value.__array_interface__["data"][0])
    is_storage = any(is_instance(value, "torch.storage", kind) for kind in _STORAGES)
    has_memory = is_tensor(value) and not is_placeholder(value) and stand_ins.has_address(value)
    try:
        return int(value.data_ptr()) if is_storage or has_memory else 0
    except RuntimeError:  # It has no storage of its own.
        return 0


def lies_in_selected_block(value: object) -> bool:
    return bool(native.process.tensorsleuth_heap_is_selected(ctypes.c_void_p(_address(value)))
                or empty_tensors.key_of_selected(value))
