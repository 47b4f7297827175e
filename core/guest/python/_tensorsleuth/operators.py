"""Records what each torch operator returns. Needs TorchDispatchMode, which torch has from 1.13."""
from __future__ import annotations

import os
import sys
from typing import Any, Callable, Iterator

from . import events, library_output
from .import_hooks import series_of, when_imported
from .steps import StepLog
from .values import Reader, is_tensor, plain_torch


def tensors_in(value: Any) -> Iterator[Any]:
    if is_tensor(value):
        yield value
    elif isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors_in(item)


def _with_magnitudes(value: Any) -> Any:
    if is_tensor(value):
        return value.abs() if value.is_floating_point() and not value.is_sparse else value.clone()
    if isinstance(value, (list, tuple)):
        return [_with_magnitudes(item) for item in value]
    return {key: _with_magnitudes(item) for key, item in value.items()} if isinstance(value, dict) else value


class _Watch:
    def __init__(self, log: StepLog, blob_folder: str, stop_at: int | None) -> None:
        self._log = log
        self._storing = Reader(blob_folder)
        self._stop_at = stop_at

    def call(self, operator: Any, arguments: Any, keywords: Any) -> Any:
        schema = operator._schema
        aliases = [returned.alias_info for returned in schema.returns]
        is_view = bool(aliases) and all(alias is not None and not alias.is_write for alias in aliases)
        # A view computes nothing, and a printer's arithmetic is not the script's.
        if is_view or library_output.is_printing():
            return operator(*arguments, **keywords)
        if self._log.count == self._stop_at and events.in_run_process():
            self._measure(operator, arguments, keywords)
        result = operator(*arguments, **keywords)
        # Some operators change their first argument and return nothing.
        outputs = list(tensors_in(arguments[:1] if result is None else result))
        self._log.add(schema.name, outputs, tensors_in([arguments, keywords]))
        return result

    def _measure(self, operator: Callable[..., Any], arguments: Any, keywords: Any) -> None:
        """A sum's rounding error scales with the sum of its terms' magnitudes, not with its result."""
        with plain_torch():
            try:
                scales = operator(*_with_magnitudes(arguments), **_with_magnitudes(keywords))
            except RuntimeError:
                scales = ()
        result = operator(*arguments, **keywords)
        for kind, tensors in (("output", arguments[:1] if result is None else result), ("scale", scales)):
            for index, tensor in enumerate(tensors_in(tensors)):
                description = self._storing.describe(tensor)
                if description:
                    events.emit("capture", name=f"operator {kind} {index}", role="probed", file="", line=0,
                                repeats=False, **description)
        os._exit(0)


def watch(log: StepLog, blob_folder: str, stop_at: int | None) -> None:
    def install(torch: Any) -> None:
        if series_of(torch) < (1, 13):
            return
        __import__("torch.utils._python_dispatch")
        watcher = _Watch(log, blob_folder, stop_at)

        def dispatch(_: Any, operator: Any, types: Any, arguments: Any = (), keywords: Any = None) -> Any:
            return watcher.call(operator, arguments, keywords or {})

        # Without the second member, torch 2 spends seconds importing its compiler.
        members = {"__torch_dispatch__": dispatch, "_should_skip_dynamo": classmethod(lambda _: False)}
        type("OperatorWatch", (sys.modules["torch.utils._python_dispatch"].TorchDispatchMode,), members)().__enter__()

    when_imported("torch", install)
