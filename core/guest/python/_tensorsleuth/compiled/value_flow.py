"""Finds the line at which compiled code leaves its original, though the two run other operators in another order."""
from __future__ import annotations

import math
import sys
from typing import Any, NamedTuple

from ..process import user_code
from ..watches.dispatch import Call, operator_mode, tensors_in
from ..wire.events import NOWHERE, Place
from .invocation import is_plain


class Summary(NamedTuple):
    elements: int
    # Of the magnitudes, and of the values weighted by their places.
    size: float
    moment: float
    tolerance: float

    def matches(self, other: Summary) -> bool:
        distance = max(abs(self.size - other.size), abs(self.moment - other.moment))
        return self.elements == other.elements and distance <= self.tolerance * self.size


class _Step(NamedTuple):
    name: str
    at: Place
    summary: Summary
    sources: list[int]


def _summary_of(tensor: Any) -> Summary:
    torch = sys.modules["torch"]
    values = (tensor.abs() if tensor.is_complex() else tensor).detach().double().reshape(-1).nan_to_num(7, 11, -13)
    weights = torch.arange(len(values), dtype=values.dtype, device=values.device).mul(0.618).frac()
    tolerance = math.sqrt(torch.finfo(tensor.dtype).eps) / 8 if tensor.is_floating_point() else 0
    return Summary(len(values), float(values.abs().sum()), float(values @ weights), tolerance)


def _memory_of(tensor: Any) -> int:
    base = tensor if tensor._base is None else tensor._base
    return int(base.data_ptr() - base.storage_offset() * base.element_size())


class Flow:
    def __init__(self) -> None:
        self._steps: list[_Step] = []
        self._last_writer: dict[int, int] = {}
        # So that no address is used twice.
        self._kept: list[Any] = []

    def mode(self) -> Any:
        return operator_mode(self._watch)

    def add_known(self, values: Any) -> None:
        self._steps += [_Step("", NOWHERE, _summary_of(each), []) for each in tensors_in(values) if is_plain(each)]

    def summaries(self) -> list[Summary]:
        return [step.summary for step in self._steps]

    def _watch(self, call: Call) -> Any:
        read = [_memory_of(each) for each in call.inputs() if is_plain(each)]
        sources = [self._last_writer[memory] for memory in read if memory in self._last_writer]
        result = call()
        for output in filter(is_plain, call.outputs(result)):
            self._kept.append(output)
            self._last_writer[_memory_of(output)] = len(self._steps)
            # What nothing has written is equal to nothing, and is no step's doing.
            self._steps.append(_Step("" if "empty" in call.name else call.name, user_code.current_line(),
                                     _summary_of(output), sources))
        return result

    def first_step_lacking(self, known: list[Summary], result: Any) -> tuple[Place, str]:
        """The first of the steps that lead to the result through nothing but values which are not known."""
        pending, lacking = [self._last_writer.get(_memory_of(result))], set()
        while pending:
            index = pending.pop()
            if index is None or index in lacking or not self._steps[index].name:
                continue
            if not any(map(self._steps[index].summary.matches, known)):
                lacking.add(index)
                pending += self._steps[index].sources
        return (self._steps[min(lacking)].at, self._steps[min(lacking)].name) if lacking else (NOWHERE, "")
