"""Records the expected answer that a probe gives. The inspector does the comparing."""
from __future__ import annotations

import ctypes
from typing import Any

from ..process import native
from ..wire import events
from ..wire.events import Description
from .recorder import Recorder
from .values import Reader, Unreadable, is_array, is_tensor
from .walk import Walk

_NUMBERS = (bool, int, float, complex)


def _flatten(nested: Any) -> tuple[list[int], list[Any]] | None:
    """The shape and the numbers of a number or of nested lists of them; else None."""
    shape: list[int] = []
    level = [nested]
    while level and all(type(item) in (list, tuple) and len(item) == len(level[0]) for item in level):
        shape.append(len(level[0]))
        level = [inner for item in level for inner in item]
    return (shape, level) if all(isinstance(item, _NUMBERS) and not is_array(item) for item in level) else None


class Answers:
    def __init__(self, recorder: Recorder, blob_folder: str) -> None:
        self._recorder = recorder
        self._reader = Reader(blob_folder)

    def record_probe(self, name: str, value: object, expected: object, rtol: float | None, atol: float | None) -> None:
        with native.heap_paused():
            try:
                described = self._describe(name, expected, takes_lists=is_tensor(value) or is_array(value))
            except Exception as error:  # From the user's own container too; it must not become the script's error.
                described = {}
                self._omit(name, str(error))
        for path, capture in self._recorder.record_probe_naming(name, value, described).items():
            if capture is None:
                self._omit(path, "the probed value has no such part, or is past the limit of captures")
            else:
                events.answer(capture, described[path], rtol, atol)

    @staticmethod
    def _omit(path: str, reason: str) -> None:
        events.omission(f"the expected answer of {path}", "probed", reason)

    def _describe(self, name: str, expected: object, takes_lists: bool) -> dict[str, Description]:
        plain = _flatten(expected) if takes_lists or isinstance(expected, _NUMBERS) else None
        if plain is not None:
            return {name: self._describe_numbers(*plain)}
        described = {}
        # An answer's own gradient is no part of it.
        for found in Walk(into_objects=not is_tensor(expected)).find(name, expected):
            description = self._reader.describe(found.value)
            if description is None:
                raise Unreadable("it has no data")
            described[found.path] = description
        if not described:
            raise Unreadable(f"it is a {type(expected).__name__}, and no tensor, array or block of numbers")
        return described

    def _describe_numbers(self, shape: list[int], numbers: list[Any]) -> Description:
        holder: Any
        if all(isinstance(number, int) and -2**63 <= number < 2**63 for number in numbers):
            dtype, width, holder = "int64", 8, (ctypes.c_int64 * len(numbers))(*numbers)
        elif all(isinstance(number, int) and 0 <= number < 2**64 for number in numbers):
            dtype, width, holder = "uint64", 8, (ctypes.c_uint64 * len(numbers))(*numbers)
        elif any(isinstance(number, complex) for number in numbers):
            parts = [part for number in numbers for part in (number.real, number.imag)]
            dtype, width, holder = "complex128", 16, (ctypes.c_double * len(parts))(*parts)
        else:
            dtype, width, holder = "float64", 8, (ctypes.c_double * len(numbers))(*numbers)
        return self._reader.describe_buffer(dtype, ctypes.addressof(holder), width, shape)
