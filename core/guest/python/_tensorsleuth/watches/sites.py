"""Tells the allocator which of the user's lines is running, so that a factor can be varied line by line."""
from __future__ import annotations

import ctypes
import faulthandler
import os
import signal
import sys
import threading
from types import FrameType
from typing import Any, Callable

from ..process import native
from ..process.user_code import is_user_file, site_of
from ..wire import events

# Allocated, freed, touched, used, crashed: see core/guest/heap/terms.h.
_MOMENTS, _CRASHED = 5, 4
_FIRST_SIGNAL = signal.SIGRTMAX - _MOMENTS

# Each is told the user's line that a thread enters, or no line as it leaves the user's code.
listeners: list[Callable[[events.Place], None]] = []


def _dump_stack_at(moment: int, run_folder: str) -> None:
    file = os.open(os.path.join(run_folder, f"python-stack-{moment}"), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    # A kernel's own threads may crash, and have no Python stack.
    faulthandler.register(_FIRST_SIGNAL + moment, file, all_threads=moment == _CRASHED)


def witness_crash(run_folder: str) -> None:
    if native.has_heap and "TENSORSLEUTH_HEAP_OFF" not in os.environ:
        _dump_stack_at(_CRASHED, run_folder)
        native.process.tensorsleuth_heap_witness_crash(_FIRST_SIGNAL + _CRASHED)


def follow(run_folder: str) -> None:
    for moment in range(_CRASHED):
        _dump_stack_at(moment, run_folder)
    native.process.tensorsleuth_heap_follow_python(_FIRST_SIGNAL)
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
        for listener in listeners:
            listener((running.f_code.co_filename, running.f_lineno or 0) if running else events.NOWHERE)
        return trace_lines

    def trace_calls(frame: FrameType, event: str, _: Any) -> Any:
        return trace_lines(frame, event, None) if number_of(frame) else None

    threading.settrace(trace_calls)
    sys.settrace(trace_calls)
