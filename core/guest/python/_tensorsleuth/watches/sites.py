"""Tells the allocator which of the user's lines is running, so that a factor can be varied line by line."""
from __future__ import annotations

import ctypes
import faulthandler
import os
import signal
import sys
import threading
import zlib
from types import FrameType
from typing import Any

from ..process import native
from ..process.user_code import is_user_file
from ..wire import events

_MOMENTS = 4  # Allocated, freed, touched, used: see core/guest/heap/terms.h.


def site_of(path: str, line: int) -> int:
    """A file's number and a line. Every process gives a file the same number."""
    return ((zlib.crc32(os.fsencode(path)) >> 2) + 1) << 32 | line


def follow(run_folder: str) -> None:
    first_signal = signal.SIGRTMAX - _MOMENTS
    for moment in range(_MOMENTS):
        file = os.open(os.path.join(run_folder, f"python-stack-{moment}"), os.O_WRONLY | os.O_CREAT, 0o600)
        faulthandler.register(first_signal + moment, file, all_threads=False)
    native.process.tensorsleuth_heap_follow_python(first_signal)
    enter_site = ctypes.PYFUNCTYPE(None, ctypes.c_uint64)(("tensorsleuth_heap_enter_site", native.process))
    # Libraries have the number 0.
    numbers: dict[str, int] = {}

    def number_of(frame: FrameType) -> int:
        path = frame.f_code.co_filename
        if path not in numbers:
            with native.heap_paused():
                numbers[path] = site_of(path, 0) >> 32 if is_user_file(path) else 0
                if numbers[path]:
                    events.source_file(numbers[path], path)
        return numbers[path]

    def trace_lines(frame: FrameType, event: str, _: Any) -> Any:
        running: FrameType | None = frame.f_back if event == "return" else frame
        while running is not None and not number_of(running):
            running = running.f_back
        enter_site(number_of(running) << 32 | (running.f_lineno or 0) if running else 0)
        return trace_lines

    def trace_calls(frame: FrameType, event: str, _: Any) -> Any:
        return trace_lines(frame, event, None) if number_of(frame) else None

    threading.settrace(trace_calls)
    sys.settrace(trace_calls)
