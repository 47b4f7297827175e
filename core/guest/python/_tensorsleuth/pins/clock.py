"""Pins the clocks that Python reads. core/guest/factors/clock.cpp is the clock itself."""
from __future__ import annotations

import ctypes
import datetime
import sys
import time
import types

from ..process import native

_CLOCKS = ("time", "perf_counter", "monotonic", "process_time", "thread_time", "clock_gettime")
# Without an argument, these take the time from the clock.
_FORMATTERS = ("localtime", "gmtime", "ctime", "asctime", "strftime")


def pin() -> None:
    pin_builtin = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("tensorsleuth_clock_pin_builtin", native.process))
    names = (*_CLOCKS, *(name + "_ns" for name in _CLOCKS), *_FORMATTERS, "sleep")
    for function in (*(getattr(time, name) for name in names),
                     datetime.datetime.now, datetime.datetime.utcnow, datetime.date.today):
        if isinstance(function, types.BuiltinFunctionType):
            pin_builtin(function)

    # It read the real clock when it was imported, and `relativeCreated` counts from there.
    imported_at = getattr(sys.modules.get("logging"), "_startTime", None)
    if imported_at is not None:
        start = ctypes.CFUNCTYPE(ctypes.c_int64)(("tensorsleuth_clock_start", native.process))()
        setattr(sys.modules["logging"], "_startTime", start if isinstance(imported_at, int) else start / 1e9)
