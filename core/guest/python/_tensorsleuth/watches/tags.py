"""Reports the sites named by the first tagged NaNs that torch's operators compute with."""
from __future__ import annotations

import sys
from typing import Any

from ..process import native
from ..wire import events
from .dispatch import Call

_MOST_SCANS = 100
# See core/guest/heap/plan.h.
_TAG_BASE = 0x7FFA5000
_TAG_COUNT = 4096


def _holds_nan(tensor: Any) -> bool:
    if not (tensor.is_floating_point() or tensor.is_complex()) or tensor.layout != sys.modules["torch"].strided:
        return False
    try:
        return bool(tensor.sum().isnan().item())
    except (RuntimeError, NotImplementedError):
        return False


def _tags_in(tensor: Any) -> list[int]:
    if tensor.element_size() < 4:
        return []
    words = tensor.resolve_conj().resolve_neg().contiguous().view(-1).view(sys.modules["torch"].int32)
    tags = (words & 0x7FFFFFFF) - _TAG_BASE
    return list(tags[(tags >= 0) & (tags < _TAG_COUNT)].unique().tolist())


class TagWatch:
    def __init__(self) -> None:
        self._scans = 0

    def __call__(self, call: Call) -> Any:
        result = call()
        if self._scans >= _MOST_SCANS or "empty" in call.name or call.written():
            return result
        with native.heap_paused():
            for output in filter(_holds_nan, call.outputs(result)):
                self._scans += 1
                for tensor in list(filter(_holds_nan, call.inputs())) or [output]:
                    for tag in _tags_in(tensor):
                        events.tag_seen(tag)
        return result
