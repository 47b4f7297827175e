"""Keeps compilers out of the experiment."""
from __future__ import annotations

import contextlib
import os
import threading
from typing import Iterator

from ..process import native

_RUN = "TENSORSLEUTH_RUN"

_guard = threading.Lock()
# The variable's value, for each compilation under way. Only the first found it set.
_taken: list[str | None] = []


@contextlib.contextmanager
def torch_compiling() -> Iterator[None]:
    """What torch logs meanwhile is no result: it follows the state of its caches, and names the process."""
    import logging

    handle = logging.Logger.handle
    setattr(logging.Logger, "handle",
            lambda logger, record: None if record.name.startswith("torch.") else handle(logger, record))
    try:
        with native.heap_paused():
            yield
    finally:
        setattr(logging.Logger, "handle", handle)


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
