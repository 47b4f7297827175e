"""Ends a run once it has shown enough: whether a block matters is clear at the first result that it reaches."""
from __future__ import annotations

import os
import sys
from typing import Any, NoReturn

from ..capture import library_imports
from ..capture.recorder import Recorder
from ..wire import channel, events
from ..wire.conditions import Cut


def _end() -> NoReturn:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream is not None and not stream.closed:
            stream.flush()
    events.ended("finished")
    events.leftovers_captured()
    os._exit(0)


class _Countdown:
    def __init__(self, left: int) -> None:
        self._left = left

    def take(self, count: int) -> None:
        self._left -= count
        if self._left <= 0 and channel.in_run_process():
            _end()


def _end_after_lines(stream: Any, lines: int) -> None:
    countdown = _Countdown(lines)
    write = stream.write

    def counting_write(text: str) -> Any:
        written = write(text)
        countdown.take(0 if library_imports.is_importing() else text.count("\n"))
        return written

    stream.write = counting_write


def arm(limits: Cut, recorder: Recorder) -> None:
    for stream, lines in ((sys.stdout, limits["output_lines"]), (sys.stderr, limits["error_lines"])):
        if lines:
            _end_after_lines(stream, lines)
    if limits["captures"]:
        countdown = _Countdown(limits["captures"])
        recorder.listeners.append(lambda name, value: countdown.take(1))
