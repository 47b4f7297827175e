"""Records the expected answer that a probe gives. The inspector does the comparing."""
from __future__ import annotations

from ..process import native
from ..wire import events
from ..wire.events import Description
from . import plain_numbers
from .recorder import Recorder
from .values import Reader, Unreadable, is_array, is_tensor
from .walk import Walk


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
        is_plain = takes_lists or isinstance(expected, plain_numbers.NUMBER_TYPES)
        plain = plain_numbers.as_block(expected) if is_plain else None
        if plain is not None:
            return {name: plain_numbers.describe(plain, self._reader, keeps_bools=False)}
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
