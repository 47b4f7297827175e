"""Keeps what a library does as it is imported out of the results.

A forked run never sees that for the libraries which the fork server imported, so it must not matter who imported one.
"""
from __future__ import annotations

import contextlib
import functools
import gc
import importlib
import os
import sys
import threading
import zlib
from importlib.machinery import ModuleSpec
from typing import Any, Iterator

from ..process import native, user_code
from ..wire import events

# While a thread imports a library, this has the files that it has written since, as `written`.
_import = threading.local()


def is_importing() -> bool:
    return hasattr(_import, "written")


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        with contextlib.suppress(AttributeError, OSError, ValueError):
            getattr(stream, "flush")()
    native.process.fflush(None)


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    saved = {}
    # All threads share the descriptors, and what another prints meanwhile must not be lost.
    if threading.active_count() == 1:
        _flush()
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
            for descriptor in (1, 2):
                saved[descriptor] = os.dup(descriptor)
                os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        if saved:
            _flush()
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)


@functools.lru_cache(maxsize=None)
def _watch_writes() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if (event == "open" or event == "os.rename") and is_importing():
            path = arguments[1] if event == "os.rename" else arguments[2] & os.O_ACCMODE and arguments[0]
            if not isinstance(path, int):
                _import.written.add(os.fsdecode(path))

    sys.addaudithook(note)


def _report(written: set[str]) -> None:
    for path in filter(os.path.isfile, written):
        with contextlib.suppress(OSError), open(path, "rb") as file:
            checksum = functools.reduce(lambda so_far, piece: zlib.crc32(piece, so_far),
                                        iter(lambda: file.read(1 << 20), b""), 0)
            events.written_by_import(os.path.realpath(path), checksum)


def _is_library(spec: ModuleSpec) -> bool:
    if spec.name in ("torch", "numpy") and spec.submodule_search_locations:
        return True
    return spec.has_location and user_code.is_installed(spec.origin or "")


def exempt() -> None:
    machinery = importlib.import_module("importlib._bootstrap")
    load = machinery._load_unlocked

    def load_apart(spec: ModuleSpec) -> Any:
        if is_importing() or not _is_library(spec):
            return load(spec)
        _watch_writes()
        written: set[str] = set()
        _import.written = written
        collects = gc.isenabled()
        gc.disable()  # As in the fork server, where it saves a tenth of the time.
        try:
            with _silenced():
                return load(spec)
        finally:
            if collects:
                gc.enable()
            del _import.written
            _report(written)

    setattr(machinery, "_load_unlocked", load_apart)
