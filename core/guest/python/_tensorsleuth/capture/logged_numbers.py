"""Captures the arguments of `logging.info("loss %.4f", loss.item())`, if that record is really written."""
from __future__ import annotations

import functools
import math
import weakref
from typing import Any, Callable, NamedTuple

from ..process import user_code
from ..process.import_hooks import when_imported
from .number_flow import NumberFlow
from .recorder import Recorder, Site
from .values import is_instance, is_tensor


class Argument(NamedTuple):
    site: Site
    place: str


def _becomes_a_number(value: Any, message: object) -> bool:
    """With "%s", a tensor is printed, and library_output sees that."""
    if is_tensor(value):
        return math.prod(value.shape) == 1 and isinstance(message, str) and "%s" not in message and "%r" not in message
    return is_instance(value, "numpy", "number")


class LoggedNumbers:
    def __init__(self, recorder: Recorder, flow: NumberFlow) -> None:
        self._recorder, self._flow = recorder, flow
        # By file and line.
        self.calls: dict[tuple[str, int], list[Argument]] = {}
        self._last: Callable[[], object] = lambda: None

    def _record(self, record: Any) -> None:
        if record is self._last():  # For a second handler.
            return
        self._last = weakref.ref(record)
        values = record.args if isinstance(record.args, tuple) else [record.args]
        for (site, place), value in zip(self.calls.get(user_code.current_line(), ()), values):
            if _becomes_a_number(value, record.msg):
                self._recorder.record_as_number(site, value)
            elif place in self._flow.from_tensors.places:
                self._recorder.record_numbers(site, value)

    def install(self) -> None:
        def watch(logging: Any) -> None:
            get_message = logging.LogRecord.getMessage

            @functools.wraps(get_message)
            def get_watched_message(record: Any) -> Any:
                if record.args and self.calls:
                    self._record(record)
                return get_message(record)

            logging.LogRecord.getMessage = get_watched_message

        when_imported("logging", watch)
