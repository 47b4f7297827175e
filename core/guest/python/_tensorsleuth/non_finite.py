"""Follows each NaN and inf from the operator that made it to where the script shows it.

One that the script asks for by name, as in `masked_fill(mask, -inf)`, has no maker. Nor has one that came from outside
torch's operators.
"""
from __future__ import annotations

import math
import sys
from typing import Any, NamedTuple

from . import events, native, user_code
from .dispatch import Call, in_backward_pass
from .values import is_tensor, plain_torch

_FINITE, _INFINITE, _NAN = range(3)
_LONGEST_CHAIN = 40
_MOST_CHAINS = 50
_MOST_SCANS_FOR_TAGS = 100
# See core/guest/heap/plan.h.
_TAG_BASE = 0x7FFA5000
_TAG_COUNT = 4096


class _Link(NamedTuple):
    name: str
    file: str
    line: int
    backward: bool


def _worst_in(tensor: Any) -> int:
    if not (tensor.is_floating_point() or tensor.is_complex()) or tensor.layout != sys.modules["torch"].strided:
        return _FINITE
    try:
        if tensor.sum().isfinite().item():  # The quick and usual case.
            return _FINITE
        return _NAN if tensor.isnan().any().item() else _INFINITE if tensor.isinf().any().item() else _FINITE
    except (RuntimeError, NotImplementedError):
        return _FINITE


def _storage_key(tensor: Any) -> int:
    """A weak reference that is never dropped, so that no later storage has this key."""
    storage = tensor.untyped_storage() if hasattr(tensor, "untyped_storage") else tensor.storage()
    return int(storage._weak_ref())


def _tags_in(tensor: Any) -> list[int]:
    if tensor.element_size() < 4:
        return []
    words = tensor.resolve_conj().resolve_neg().contiguous().view(-1).view(sys.modules["torch"].int32)
    tags = (words & 0x7FFFFFFF) - _TAG_BASE
    return list(tags[(tags >= 0) & (tags < _TAG_COUNT)].unique().tolist())


class NonFiniteWatch:
    def __init__(self) -> None:
        self._chains: dict[int, tuple[_Link, ...]] = {}
        self._reported: set[str] = set()
        self._scans = 0

    def __call__(self, call: Call) -> Any:
        in_place = bool(call.written())
        inputs = self._non_finite_inputs(call) if in_place else None
        result = call()
        with native.heap_paused():
            if isinstance(result, float) and not math.isfinite(result) and call.inputs():
                self._report("", call.inputs()[0])
            for output in call.outputs(result):
                worst = _worst_in(output)
                if worst == _FINITE or "empty" in call.name:
                    continue
                inputs = self._non_finite_inputs(call) if inputs is None else inputs
                self._chains[_storage_key(output)] = self._chain_for(call, worst, inputs)
                if worst == _NAN and not in_place:
                    self._report_tags([tensor for tensor, _, _ in inputs] or [output])
        return result

    def captured(self, name: str, value: object) -> None:
        if is_tensor(value):
            with plain_torch():
                if _worst_in(value) != _FINITE:
                    self._report(name, value)

    def _non_finite_inputs(self, call: Call) -> list[tuple[Any, int, tuple[_Link, ...]]]:
        with native.heap_paused():
            return [(tensor, worst, self._chains.get(_storage_key(tensor), ()))
                    for tensor in call.inputs() for worst in [_worst_in(tensor)] if worst != _FINITE]

    @staticmethod
    def _chain_for(call: Call, worst: int, inputs: list[tuple[Any, int, tuple[_Link, ...]]]) -> tuple[_Link, ...]:
        here = (_Link(call.name, *user_code.current_line(), in_backward_pass()),)
        passed_on = [chain for _, kind, chain in inputs if kind >= worst]
        for chain in passed_on or [chain for _, _, chain in inputs]:
            if chain:
                return (chain + here)[:_LONGEST_CHAIN]
        numbers = [number for number in (*call.arguments, *call.keywords.values()) if isinstance(number, float)]
        asked_for = any(math.isnan(number) if worst == _NAN else math.isinf(number) for number in numbers)
        return () if passed_on or asked_for else here

    def _report(self, to: str, tensor: Any) -> None:
        """As steps whose digest is the capture's name, or nothing for a number that Python was handed."""
        chain = self._chains.get(_storage_key(tensor), ())
        if not chain or to in self._reported or len(self._reported) >= _MOST_CHAINS:
            return
        self._reported.add(to)
        for link in chain:
            events.emit("step", **link._asdict(), digest=to, values=[], reads=[], writes=[])

    def _report_tags(self, tensors: list[Any]) -> None:
        self._scans += 1
        if self._scans <= _MOST_SCANS_FOR_TAGS:
            for tag in (tag for tensor in tensors for tag in _tags_in(tensor)):
                events.emit("tag", tag=tag)
