"""The log of a run's operators or assignments, each with what it produced."""
from __future__ import annotations

import math
from typing import Any, Iterable

from ..capture.values import Reader, Unreadable, is_tensor, storage_of
from ..process import native, user_code
from ..wire import channel, events
from ..wire.events import Description
from .dispatch import in_backward_pass

# Past these, a step is still seen to differ, but its elements are not counted.
_LARGEST_KEPT_ELEMENTS = 1 << 22
_MOST_KEPT_ELEMENTS = 1 << 26
_MOST_STEPS = 200_000


class StepLog:
    def __init__(self, blob_folder: str, keeps_values: bool) -> None:
        self.count = 0
        self._storing = Reader(blob_folder)
        self._hashing = Reader(None)
        self._room = _MOST_KEPT_ELEMENTS if keeps_values else 0

    def add(self, name: str, outputs: list[Any], inputs: Iterable[Any]) -> None:
        self.count += 1
        if self.count > _MOST_STEPS or not channel.in_run_process():
            return
        with native.heap_paused():
            elements = sum(output.numel() if is_tensor(output) else math.prod(output.shape) for output in outputs)
            keeps = 0 < elements <= min(self._room, _LARGEST_KEPT_ELEMENTS)
            self._room -= elements if keeps else 0
            described = list(filter(None, (self._describe(output, keeps) for output in outputs)))
            events.step(name, user_code.current_line(), in_backward_pass(),
                        digest=" ".join(each["values"]["digest"] for each in described),
                        values=described if keeps else [],
                        reads=[storage_of(value) for value in inputs], writes=[storage_of(value) for value in outputs])

    def _describe(self, value: Any, keeps: bool) -> Description | None:
        try:
            return (self._storing if keeps else self._hashing).describe(value)
        except Unreadable:
            return None
