"""Runs a script as `python script.py` would, and records how it ended and what it left."""
from __future__ import annotations

import atexit
import builtins
import contextlib
import io
import os
import sys
import threading
import types
import warnings
from typing import Any

from ..capture import devices, open_files
from ..capture.instrument import HOOK_NAME, Extension, Instrumenter
from ..capture.recorder import Recorder
from ..pins import pools
from ..process import native, user_code
from ..wire import channel, events
from ..wire.conditions import Program
from . import programs, suite

_MOST_WARNINGS = 100


class _EmptyInput(io.RawIOBase):
    """Runs cannot share one standard input. Reading it is recorded, so that no verdict overlooks it."""

    name = "<stdin>"

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        events.standard_input_read()
        return 0


def _divert_warnings() -> None:
    shown: set[str] = set()

    def record(warning: warnings.WarningMessage) -> None:
        text = f"{os.path.basename(warning.filename)}:{warning.lineno}: {warning.category.__name__}: {warning.message}"
        if text not in shown and len(shown) < _MOST_WARNINGS:
            shown.add(text)
            events.warning(text)

    # The last step of showing one, so that filters, catch_warnings and a script's own showwarning still work.
    for name in ("warnings", "_py_warnings"):
        if name in sys.modules:
            setattr(sys.modules[name], "_showwarnmsg_impl", record)


def _watch_threads() -> None:
    """A thread that dies does not end the script, but what it was to compute goes untested."""
    report = threading.excepthook

    def record(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_type is not SystemExit:
            events.omission("a thread's result", "probed",
                            f"the thread raised {failure.exc_type.__name__}: {failure.exc_value}")
        report(failure)

    threading.excepthook = record


def _main_module(instrumenter: Instrumenter) -> types.ModuleType:
    module = types.ModuleType("__main__")
    vars(module).update({"__builtins__": builtins, HOOK_NAME: instrumenter})
    if sys.version_info < (3, 14):  # From then on they are made when asked for, unless there are some already.
        module.__annotations__ = {}
    return module


def _report_end(error: BaseException | None) -> int:
    """Returns the exit status that Python would."""
    if error is None or (isinstance(error, SystemExit) and error.code in (None, 0)):
        events.ended("finished")
        return 0
    place = user_code.place_of(error)
    if isinstance(error, SystemExit):
        status, message = (error.code, "") if isinstance(error.code, int) else (1, str(error.code))
        message = error.message if isinstance(error, suite.Abandoned) else message
        events.ended("exited", str(status), message, place)
        return status & 0xFF
    try:
        # A DataLoader may say only that its worker is gone, and leave the signal to the cause.
        message = str(error.__cause__ if "is killed by signal" in str(error.__cause__) else error)
    except Exception:
        message = ""
    events.ended("raised", type(error).__name__, message[:2000], place)
    return 1


def run(program: Program, recorder: Recorder, extensions: list[Extension]) -> int:
    instrumenter = Instrumenter(recorder, extensions)
    instrumenter.install()
    module = sys.modules["__main__"] = _main_module(instrumenter)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_EmptyInput()))
    # What was printed before a crash must not be lost with the buffer.
    getattr(sys.stdout, "reconfigure")(line_buffering=True, write_through=False)
    _divert_warnings()
    _watch_threads()

    ended_by: BaseException | None = None
    try:
        programs.execute(program, recorder, instrumenter, vars(module))
    except BaseException as error:
        ended_by = error
    getattr(threading, "_shutdown")()
    status = _report_end(ended_by)
    devices.report_and_wait()
    pools.report()
    frames = reversed(user_code.frames_of(ended_by))
    functions = (frame.f_locals for frame, _ in frames if frame.f_code.co_name != "<module>")
    if channel.in_run_process():
        recorder.record_leftovers([*functions, vars(module)])
    if native.has_heap:
        native.process.tensorsleuth_heap_check()
    events.leftovers_captured()

    atexit._run_exitfuncs()
    open_files.close_all()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    native.process.fflush(None)
    return status
