"""Compares each operator's output with a reference for the same inputs, and lets the run go on from the reference.

So no difference is magnified by later steps, and each is seen at the operator that makes it.
"""
from __future__ import annotations

import collections
import contextlib
import json
import math
import os
import sys
from typing import Any, Iterator

from ..capture.values import Reader, Unreadable
from ..pins import threads
from ..process import user_code
from ..wire import events
from .dispatch import Call, in_backward_pass, magnitudes_of, map_tensors

# Once something has deviated, an operator is tried this often for each set of input shapes.
_TRIALS_OF_A_KIND = 2
_MOST_DEVIATIONS = 5000
_MOST_RECORDED_BYTES = 1 << 30
# These change inputs that their schemas call read-only.
_HIDDEN_WRITERS = ("batch_norm", "instance_norm", "rrelu")


def _is_plain(tensor: Any) -> bool:
    torch = sys.modules["torch"]
    return bool(tensor.layout == torch.strided and not tensor.is_meta and not tensor.is_quantized
                and not getattr(tensor, "is_nested", False))


def _largest(tensor: Any) -> float:
    if not _is_plain(tensor) or not (tensor.is_floating_point() or tensor.is_complex()) or not tensor.numel():
        return 0.0
    return float(tensor.abs().nan_to_num(0, 0, 0).max())


def _distance(reference: Any, other: Any) -> float:
    if not (_is_plain(reference) and _is_plain(other)):
        return 0.0
    if reference.shape != other.shape or reference.dtype != other.dtype:
        return math.inf
    if reference.equal(other):
        return 0.0
    if not (reference.is_floating_point() or reference.is_complex()):
        return math.inf
    same = (reference == other) | (reference.isnan() & other.isnan())
    return float((reference - other).abs().nan_to_num(math.inf, math.inf).masked_fill(same, 0).max())


def _harmless_copy(call: Call) -> Call:
    changed = call.inputs() if any(name in call.name for name in _HIDDEN_WRITERS) else call.written()
    copies = {id(tensor): tensor.clone() for tensor in changed}
    return call.changed(lambda values: map_tensors(lambda tensor: copies.get(id(tensor), tensor), values))


@contextlib.contextmanager
def _random_state_kept(call: Call) -> Iterator[None]:
    torch = sys.modules["torch"]
    given = [each for each in (*call.arguments, *call.keywords.values()) if isinstance(each, torch.Generator)]
    states = [(generator, generator.get_state()) for generator in (torch.default_generator, *given)]
    try:
        yield
    finally:
        for generator, state in states:
            generator.set_state(state)


def _try(call: Call) -> list[Any]:
    """The outputs, without a trace in the inputs or the generators. None if it raises."""
    with _random_state_kept(call), contextlib.suppress(Exception):
        copy = _harmless_copy(call)
        return copy.outputs(copy())
    return []


class _Log:
    def __init__(self) -> None:
        self.count = 0

    def compare(self, before: Call, references: list[Any], trials: list[list[Any]]) -> None:
        """`before` has the inputs as they were. The last two of several trials had equal conditions."""
        scales: list[Any] | None = None
        for index, reference in enumerate(references):
            outputs = [trial[index] for trial in trials if index < len(trial)]
            try:
                distance = max((_distance(reference, output) for output in outputs), default=0.0)
                if not distance or self.count >= _MOST_DEVIATIONS:
                    continue
                scales = _try(before.changed(magnitudes_of)) if scales is None else scales
                largest, scale = _largest(reference), _largest(scales[index]) if scales[index:] else 0
                unrepeatable = len(outputs) > 1 and _distance(*outputs[-2:]) > 0
            except (RuntimeError, NotImplementedError):  # A dtype without arithmetic.
                continue
            self.count += 1
            events.deviation(before.name, user_code.current_line(), in_backward_pass(),
                             dtype=str(reference.dtype).rpartition(".")[2], width=reference.element_size(),
                             distance=distance, largest=largest, scale=scale, unrepeatable=unrepeatable,
                             device=reference.device.type)


class ThreadAudit:
    """The reference is one thread. Between operators the script has its threads, so that all else shows as it would."""

    def __init__(self) -> None:
        self._log = _Log()
        self._trials: collections.Counter[object] = collections.Counter()
        self._switch: threads.Switch | None = None

    def __call__(self, call: Call) -> Any:
        count = sys.modules["torch"].get_num_threads()
        if count == 1:
            return call()
        switch = self._switch = self._switch or threads.Switch()
        try:
            if not self._is_due(call):
                switch.quickly(1)
                return call()
            trials = []
            for each in (2, count, count):
                switch.wholly(each)
                trials.append(_try(call))
            switch.wholly(1)
            before = _harmless_copy(call)
            result = call()
            self._log.compare(before, call.outputs(result), trials)
            return result
        finally:
            switch.quickly(count)

    def _is_due(self, call: Call) -> bool:
        inputs = call.inputs()
        if call.name.startswith(("profiler::", "c10d::")) or not all(map(_is_plain, inputs)):
            return False
        devices = [call.keywords.get("device"), *(tensor.device for tensor in inputs)]
        if any(device is not None and device.type != "cpu" for device in devices):
            return False
        kind = (call.operator, *((tensor.shape, tensor.dtype) for tensor in inputs))
        self._trials[kind] += 1
        return self._trials[kind] <= _TRIALS_OF_A_KIND or not self._log.count


def _values_of(reader: Reader, output: Any) -> events.Array | None:
    description = reader.describe(output)
    return description["values"] if description else None


def _recording_in(workspace: str) -> str:
    return os.path.join(workspace, "recording")


class Recording:
    def __init__(self, workspace: str, blob_folder: str) -> None:
        self._file = open(_recording_in(workspace), "w", buffering=1)
        self._storing = Reader(blob_folder)
        self._room = _MOST_RECORDED_BYTES

    def __call__(self, call: Call) -> Any:
        result = call()
        outputs = list(filter(_is_plain, call.outputs(result)))
        self._room -= sum(output.numel() * output.element_size() for output in outputs)
        if self._room >= 0:
            print(json.dumps([call.name, [self._keep(output) for output in outputs]]), file=self._file)
        return result

    def _keep(self, output: Any) -> object:
        with contextlib.suppress(Unreadable):
            return _values_of(self._storing, output)
        return None


class ReplayAudit:
    """The reference is the last recording, for as long as the same operators come in the same order."""

    def __init__(self, workspace: str, blob_folder: str) -> None:
        with open(_recording_in(workspace)) as file:
            self._recorded = collections.deque(json.loads(line) for line in file if line.endswith("\n"))
        self._blob_folder = blob_folder
        self._hashing = Reader(None)
        self._log = _Log()

    def __call__(self, call: Call) -> Any:
        if not self._recorded or self._recorded[0][0] != call.name:
            self._recorded.clear()
            return call()
        recorded = self._recorded.popleft()[1]
        before = _harmless_copy(call)
        result = call()
        outputs = list(filter(_is_plain, call.outputs(result)))
        references = [self._reference(output, kept) for output, kept in zip(outputs, recorded)]
        if any(reference is not output for reference, output in zip(references, outputs)):
            self._log.compare(before, references, [outputs])
        for reference, output in zip(references, outputs):
            if reference is not output and reference.shape == output.shape:
                output.copy_(reference)
        return result

    def _reference(self, output: Any, kept: Any) -> Any:
        if not kept or not math.prod(kept["shape"]) or _values_of(self._hashing, output) == kept:
            return output
        torch = sys.modules["torch"]
        with open(os.path.join(self._blob_folder, kept["digest"]), "rb") as file:
            values = torch.frombuffer(bytearray(file.read()), dtype=getattr(torch, kept["dtype"]))
        return values.view(kept["shape"]).to(output.device)
