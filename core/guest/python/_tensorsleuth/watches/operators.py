"""Records what each torch operator returns."""
from __future__ import annotations

import os
from typing import Any

from ..capture.values import Reader, plain_torch
from ..wire import events
from .dispatch import Call, magnitudes_of, tensors_in
from .steps import StepLog


class OperatorWatch:
    def __init__(self, log: StepLog, blob_folder: str, stop_at: int | None) -> None:
        self._log = log
        self._storing = Reader(blob_folder)
        self._stop_at = stop_at

    def __call__(self, call: Call) -> Any:
        if self._log.count == self._stop_at:
            self._measure(call)
        result = call()
        self._log.add(call.name, call.outputs(result), call.inputs())
        return result

    def _measure(self, call: Call) -> None:
        with plain_torch():
            try:
                scales = call.changed(magnitudes_of)()
            except RuntimeError:
                scales = ()
        for kind, tensors in (("output", call.outputs(call())), ("scale", tensors_in(scales))):
            for index, tensor in enumerate(tensors):
                description = self._storing.describe(tensor)
                if description:
                    events.capture(f"operator {kind} {index}", "probed", description)
        os._exit(0)
