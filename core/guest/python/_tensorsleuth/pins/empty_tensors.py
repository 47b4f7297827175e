"""Gives the run's fill to a tensor from an allocator that is not ours, with nothing but torch's own operators."""
from __future__ import annotations

import collections
import ctypes
import sys
import weakref
from typing import Any

from .stand_ins import bytes_of, storage_of

# A multiple of every pattern's length.
_TILE_BYTES = 1 << 20
_MOST_SELECTED = 2048
_MOST_HELD, _MOST_HELD_BYTES = 1024, 64 << 20

_holding_gil = ctypes.PyDLL(None)


class _Block(ctypes.Structure):
    """See core/guest/heap/foreign_blocks.cpp."""

    _fields_ = [("size", ctypes.c_uint64), ("filled_bytes", ctypes.c_uint64), ("key", ctypes.c_uint64),
                ("seed", ctypes.c_uint32), ("tag", ctypes.c_uint32), ("byte", ctypes.c_int32),
                ("is_selected", ctypes.c_bool)]


class _Held:
    """Keeps the newest blocks alive. Else an operator's unwritten output could inherit the fill of a freed one, and
    that block's line would be blamed."""

    def __init__(self) -> None:
        self._storages: collections.deque[tuple[Any, int]] = collections.deque()
        self._bytes = 0

    def add(self, storage: Any, size: int) -> None:
        # Inductor's CUDA graphs raise if they find a block alive that they do not know.
        if size > _MOST_HELD_BYTES or (storage.is_cuda and "torch._inductor.cudagraph_trees" in sys.modules):
            return
        self._storages.append((storage, size))
        self._bytes += size
        while len(self._storages) > _MOST_HELD or self._bytes > _MOST_HELD_BYTES:
            self._bytes -= self._storages.popleft()[1]


_held = _Held()
# By identity: each selected block's key, and a weak reference that keeps the key from passing to another tensor.
_selected: dict[int, tuple[int, object]] = {}


def _identity_of(tensor: Any) -> int:
    storage = storage_of(tensor)
    return int((tensor if storage is None else storage)._cdata)


def key_of_selected(value: Any) -> int:
    """0 unless it is a tensor in a block that was filled here, and that the run's selection has."""
    if not _selected or not issubclass(type(value), sys.modules["torch"].Tensor):
        return 0
    with sys.modules["torch"]._C.DisableTorchFunction():
        return _selected.get(_identity_of(value), (0,))[0]


def is_recording_graph(tensor: Any) -> bool:
    """A copy to or from the CPU would end the recording with an error."""
    is_recording = getattr(sys.modules["torch"].cuda, "is_current_stream_capturing", None)
    return bool(tensor.is_cuda and is_recording and is_recording())


def _first_bytes(block: _Block, count: int) -> Any:
    buffer = ctypes.create_string_buffer(count)
    if block.byte >= 0:
        ctypes.memset(buffer, block.byte, count)
    else:
        _holding_gil.tensorsleuth_heap_write_foreign_fill(ctypes.byref(block), buffer, ctypes.c_size_t(count))
    torch = sys.modules["torch"]
    return torch.frombuffer(buffer, dtype=torch.uint8)


def _fill_storage(storage: Any, block: _Block, start: int) -> None:
    torch = sys.modules["torch"]
    memory, end = torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage), block.filled_bytes
    if block.byte >= 0 or is_recording_graph(memory):
        memory[start:end].fill_(max(block.byte, 0))
        return
    tile = _first_bytes(block, min(end, _TILE_BYTES)).to(memory.device)
    for offset in range(start - start % _TILE_BYTES, end, _TILE_BYTES):
        first, last = max(start, offset), min(end, offset + _TILE_BYTES)
        memory[first:last].copy_(tile[first - offset:last - offset])


def _fill_values(tensor: Any, block: _Block, start: int) -> None:
    values = _first_bytes(block, block.size).view(tensor.dtype)
    if kept := start // tensor.element_size():
        values[:kept] = tensor.cpu().reshape(-1)[:kept]
    tensor.copy_(values.view(tensor.shape))


def fill(tensor: Any, start: int) -> None:
    """From that byte on. Call with the heap paused."""
    block = _Block(size=bytes_of(tensor))
    if block.size <= start:
        return
    _holding_gil.tensorsleuth_heap_adopt(ctypes.byref(block))
    storage = storage_of(tensor)
    if storage is None:
        _fill_values(tensor, block, start)
    else:
        _fill_storage(storage, block, start)
        _held.add(storage, block.size)
    if block.is_selected and len(_selected) < _MOST_SELECTED:
        identity = _identity_of(tensor)
        guard = weakref.ref(tensor, lambda _: _selected.pop(identity, None)) if storage is None else storage._weak_ref()
        _selected[identity] = block.key, guard
