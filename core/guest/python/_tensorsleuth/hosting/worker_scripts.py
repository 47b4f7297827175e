"""Instruments the script of a Python that a run started. Such a script passes through no loader."""
from __future__ import annotations

import builtins
import os
import runpy
import sys
from importlib.machinery import SourceFileLoader
from typing import Any

from ..capture.instrument import HOOK_NAME, Instrumenter
from ..capture.recorder import Recorder
from ..process import native
from ..process.user_code import is_user_file


def _is_users_source(path: object) -> bool:
    return isinstance(path, str) and path.endswith(".py") and is_user_file(path)


def instrument_run_path(instrumenter: Instrumenter) -> None:
    """multiprocessing loads its parent's script that way."""
    get_code = getattr(runpy, "_get_code_from_file")

    def get_instrumented_code(*arguments: Any) -> Any:
        plain, path = get_code(*arguments), arguments[-1]
        if not _is_users_source(path):
            return plain
        with native.heap_paused():
            code = instrumenter.compile(path)
        return (code, *plain[1:]) if isinstance(plain, tuple) else code  # A tuple before Python 3.12.

    setattr(runpy, "_get_code_from_file", get_instrumented_code)


def instrument_command(instrumenter: Instrumenter, recorder: Recorder) -> None:
    """For `python train.py`, as torchrun starts a rank. We run the script when Python announces that it is about to."""
    def run_instead(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "cpython.run_file" or not _is_users_source(arguments[0]):
            return
        path, scope = os.fspath(arguments[0]), vars(sys.modules["__main__"])
        scope.update({"__file__": path, "__cached__": None, "__loader__": SourceFileLoader("__main__", path),
                      HOOK_NAME: getattr(builtins, HOOK_NAME)})
        with native.heap_paused():
            code = instrumenter.compile(path)
        process = os.getpid()
        try:
            exec(code, scope)
        finally:
            if os.getpid() == process:
                recorder.record_leftovers([scope])
        raise SystemExit

    setattr(run_instead, "__cantrace__", True)  # Else the script's lines could not be followed.
    if _is_users_source(getattr(sys, "argv", [""])[0]):
        sys.addaudithook(run_instead)
