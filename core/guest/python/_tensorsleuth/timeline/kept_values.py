"""Decides which steps have their values kept, and stores those."""
from __future__ import annotations

import collections
import contextlib
import math
import os
from typing import Any

from ..capture import plain_numbers
from ..capture.values import Reader, Unreadable, is_array, is_tensor
from ..wire import channel
from ..wire.conditions import StepWatch
from .step_file import StepFile
from .whereabouts import Place

# Unasked, values are kept to count the elements that differ: those of a run's first steps, and a label's first few.
_FIRST_STEPS_KEPT, _KEPT_OF_A_LABEL = 500, 3
_MOST_KEPT, _LARGEST_KEPT_ELEMENTS, _MOST_KEPT_ELEMENTS = 3000, 1 << 22, 1 << 25


class KeptValues:
    def __init__(self, file: StepFile, blob_folder: str, watch: StepWatch) -> None:
        self._file, self._storing = file, Reader(blob_folder)
        self._keeps_early = watch["keeps_values"]
        self._of_label: collections.Counter[int] = collections.Counter()
        self._elements = self._count = 0
        self._wanted = {
            ((step["name"], step["line"], step["module"], step["phase"]), step["turn"]): step["most_elements"]
            for step in watch["wanted"]}
        self.wanted_lines = {step["line"] for step in watch["wanted"]}
        self._ends_after_wanted = watch["ends_after_wanted"]
        self._turns: collections.Counter[tuple[str, int, str, str]] = collections.Counter()

    def wants_next(self, name: str, place: Place) -> bool:
        key = name, place.line, place.module, place.phase
        return (key, self._turns[key]) in self._wanted

    def offer(self, label: int, name: str, place: Place, value: Any) -> None:
        """Takes the value of the step that was just added, or None."""
        if self._wanted:
            self._keep_if_wanted((name, place.line, place.module, place.phase), value)
        elif self._keeps_early and (is_tensor(value) or is_array(value)):
            self._keep_if_early(label, value)

    def _keep_if_wanted(self, key: tuple[str, int, str, str], value: Any) -> None:
        most_elements = self._wanted.pop((key, self._turns[key]), 0)
        self._turns[key] += 1
        if 0 < _elements_in(value) <= most_elements:
            self._store(value)
        if not self._wanted and self._ends_after_wanted and channel.in_run_process():
            os._exit(0)

    def _keep_if_early(self, label: int, value: Any) -> None:
        is_early = self._file.count <= _FIRST_STEPS_KEPT or self._of_label[label] < _KEPT_OF_A_LABEL
        if self._count >= _MOST_KEPT or not is_early:
            return
        self._of_label[label] += 1
        elements = _elements_in(value)
        if 0 < elements <= min(_LARGEST_KEPT_ELEMENTS, _MOST_KEPT_ELEMENTS - self._elements):
            self._elements, self._count = self._elements + elements, self._count + 1
            self._store(value)

    def _store(self, value: Any) -> None:
        with contextlib.suppress(Unreadable):
            description = (plain_numbers.describe_exactly(plain_numbers.Numbers([], [value]), self._storing)
                           if type(value) in plain_numbers.NUMBER_TYPES else self._storing.describe(value))
            if description:
                self._file.remark(step=self._file.count - 1, value=description)


def _elements_in(value: Any) -> int:
    if is_tensor(value):
        return int(value.numel())
    return int(math.prod(value.shape) if is_array(value) else type(value) in plain_numbers.NUMBER_TYPES)
