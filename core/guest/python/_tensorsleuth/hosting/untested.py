"""Keeps compilers out of the experiment."""
from __future__ import annotations

import contextlib
import os
import sys
import threading
import time
from typing import Iterator

from ..process import native

_RUN = "TENSORSLEUTH_RUN"

_guard = threading.Lock()
# The variable's value, for each compilation under way. Only the first found it set.
_taken: list[str | None] = []


@contextlib.contextmanager
def _off_the_clock(run_folder: str) -> Iterator[None]:
    """The time does not count against the run: see core/launch/fork_server.cpp."""
    began, mark = time.monotonic(), os.path.join(run_folder, "compiling", f"{os.getpid()}.{threading.get_ident()}")
    if not run_folder or os.path.exists(mark):
        yield
        return
    os.makedirs(mark)
    try:
        yield
    finally:
        with open(os.path.join(run_folder, "seconds of compiling"), "a") as file:
            print(time.monotonic() - began, file=file)
        os.rmdir(mark)


@contextlib.contextmanager
def torch_compiling(run_folder: str) -> Iterator[None]:
    """What torch logs meanwhile is no result: it follows the state of its caches, and names the process."""
    logger = sys.modules["logging"].Logger
    handle = logger.handle
    logger.handle = lambda self, record: None if record.name.startswith("torch.") else handle(self, record)
    try:
        with native.heap_paused(), _off_the_clock(run_folder):
            yield
    finally:
        logger.handle = handle


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """Neither this thread nor a program that is started meanwhile is poisoned, pinned or captured."""
    with _guard:
        _taken.append(os.environ.pop(_RUN, None))
    try:
        with native.heap_paused():
            yield
    finally:
        with _guard:
            run_folder = _taken.pop()
            if run_folder is not None:
                os.environ[_RUN] = run_folder
