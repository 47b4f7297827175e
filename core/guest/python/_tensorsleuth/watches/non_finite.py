"""Follows each NaN and inf from the operator that made it to where the script shows it.

It goes by whole storages, so it cannot see that one is masked out on the way: every maker upstream is a candidate.
An inf that the script asks for by name, as in `masked_fill(mask, -inf)`, has no maker.

All travels as steps. One without `reads` is a maker. The others are links of chains: `digest` is the name of the
capture reached, or empty for a Python number; `reads` holds the link's place and whether it follows an inf.
"""
from __future__ import annotations

import math
import sys
from typing import Any, NamedTuple

from ..capture.values import is_tensor, plain_torch
from ..process import native, user_code
from ..wire import events
from .dispatch import Call, in_backward_pass

_FINITE, _INFINITE, _NAN = range(3)
_LONGEST_CHAIN = 40
_MOST_MAKERS = 16
_MOST_ENDS = 50
_MOST_SCANS_FOR_TAGS = 100
# See core/guest/heap/plan.h.
_TAG_BASE = 0x7FFA5000
_TAG_COUNT = 4096


class _Link(NamedTuple):
    name: str
    at: events.Place
    backward: bool


class _Chain(NamedTuple):
    links: tuple[_Link, ...]
    follows_an_infinity: bool = False


_FROM_OUTSIDE = _Chain((_Link("", events.NOWHERE, False),))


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
        self._chains: dict[int, list[_Chain]] = {}
        self._makers: set[_Link] = set()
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
                self._chains[_storage_key(output)] = self._chains_for(call, worst, inputs)
                if worst == _NAN and not in_place:
                    self._report_tags([tensor for tensor, _, _ in inputs] or [output])
        return result

    def captured(self, name: str, value: object) -> None:
        if is_tensor(value):
            with plain_torch():
                if _worst_in(value) != _FINITE:
                    self._report(name, value)

    def _non_finite_inputs(self, call: Call) -> list[tuple[Any, int, list[_Chain]]]:
        with native.heap_paused():
            return [(tensor, worst, self._chains.get(_storage_key(tensor), [_FROM_OUTSIDE]))
                    for tensor in call.inputs() for worst in [_worst_in(tensor)] if worst != _FINITE]

    def _chains_for(self, call: Call, worst: int, inputs: list[tuple[Any, int, list[_Chain]]]) -> list[_Chain]:
        here = _Link(call.name, user_code.current_line(), in_backward_pass())
        passes_on = any(kind >= worst for _, kind, _ in inputs)
        by_maker = {chain.links[0]: chain._replace(links=(*chain.links, here)[:_LONGEST_CHAIN])
                    for _, kind, chains in reversed(inputs) if kind >= worst or not passes_on for chain in chains}
        numbers = [number for number in (*call.arguments, *call.keywords.values()) if isinstance(number, float)]
        if not passes_on and not (worst == _INFINITE and any(map(math.isinf, numbers))):
            by_maker.setdefault(here, _Chain((here,), follows_an_infinity=bool(by_maker)))
        chains = list(by_maker.values())
        for maker in (chain.links[0] for chain in chains if chain.links[0] not in self._makers):
            self._makers.add(maker)
            events.step(*maker)
        return chains[:_MOST_MAKERS]

    def _report(self, to: str, tensor: Any) -> None:
        chains = self._chains.get(_storage_key(tensor), [])
        if all(chain.links[0] == _FROM_OUTSIDE.links[0] for chain in chains):
            return
        if to in self._reported or len(self._reported) >= _MOST_ENDS:
            return
        self._reported.add(to)
        for chain in chains:
            for place, link in enumerate(chain.links):
                events.step(*link, digest=to, reads=[place, int(chain.follows_an_infinity)])

    def _report_tags(self, tensors: list[Any]) -> None:
        self._scans += 1
        if self._scans <= _MOST_SCANS_FOR_TAGS:
            for tag in (tag for tensor in tensors for tag in _tags_in(tensor)):
                events.tag_seen(tag)
