"""Makes threads and workers take turns: whoever hands out work waits until all others have nothing left to do.

Runs that differ by themselves, and agree under this, differ because of scheduling.
"""
from __future__ import annotations

import contextlib
import functools
import glob
import importlib
import itertools
import os
import sys
import threading
import time
from typing import Any, Iterator

from ..process import native, user_code
from ..wire import channel

_HANDOVERS = (
    ("threading", "Thread", "start"),
    ("queue", "Queue", "put"),
    ("concurrent.futures.thread", "ThreadPoolExecutor", "submit"),
    ("multiprocessing.pool", "Pool", "apply_async"),
    ("multiprocessing.process", "BaseProcess", "start"),
    ("multiprocessing.queues", "Queue", "put"),
    ("multiprocessing.connection", "Connection", "_send_bytes"),
)
_LONGEST_TURN = 2.0
_LONGEST_WAITING = 8.0
# A thread that sleeps for less than this is in the middle of its turn, unless a library does so to poll.
_SHORT_SLEEP = 0.1
_QUIET_LOOKS = 3

_sleep = time.sleep
_seconds_left = _LONGEST_WAITING
# The threads of this process that have handed out work, in that order.
_waiting: list[int] = []


def _threads_under(process: str) -> Iterator[str]:
    for thread in glob.glob(f"/proc/{process}/task/*"):
        yield thread
        with contextlib.suppress(OSError), open(f"{thread}/children") as children:
            for child in children.read().split():
                yield from _threads_under(child)


def _others_are_busy() -> bool:
    for thread in _threads_under(str(os.getpid())):
        with contextlib.suppress(OSError), open(f"{thread}/stat", "rb") as status:
            if not thread.endswith(f"/{threading.get_native_id()}") and status.read().rpartition(b") ")[2][:1] in b"RD":
                return True
    return False


def _spin(seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def _wait_for_others() -> None:
    """Whoever waits here sleeps, and yet is in the middle of its turn. So those who came earlier wait for it, and in a
    worker it keeps running for the parent to see."""
    global _seconds_left
    began, quiet, thread = time.monotonic(), 0, threading.get_ident()
    _waiting.append(thread)
    try:
        while quiet < _QUIET_LOOKS and time.monotonic() - began < min(_LONGEST_TURN, _seconds_left):
            (_spin if _waiting[-1] == thread and not channel.in_run_process() else _sleep)(0.0005)
            with native.heap_paused():
                # Reading lets go of the GIL, so a thread that wants it is seen to run.
                quiet = 0 if _waiting[-1] != thread or _others_are_busy() else quiet + 1
    finally:
        _waiting.remove(thread)
    _seconds_left -= time.monotonic() - began


def _then_wait(original: Any) -> Any:
    @functools.wraps(original)
    def handing_over(*arguments: Any, **keywords: Any) -> Any:
        result = original(*arguments, **keywords)
        _wait_for_others()
        return result

    return handing_over


def _sleep_busily(seconds: float) -> None:
    if seconds >= _SHORT_SLEEP or not user_code.is_user_file(sys._getframe(1).f_code.co_filename):
        return _sleep(seconds)
    _spin(seconds)


def _number_futures() -> None:
    """`as_completed` takes those that are done from a set, and their addresses follow the threads' timing."""
    future, numbers = importlib.import_module("concurrent.futures").Future, itertools.count()
    future.__hash__ = lambda self: self.__dict__.setdefault("_number", next(numbers))


def enforce() -> None:
    _number_futures()
    os.register_at_fork(after_in_child=_waiting.clear)
    sys.setswitchinterval(_LONGEST_TURN / 10)
    setattr(time, "sleep", _sleep_busily)
    for module, kind, method in _HANDOVERS:
        owner = getattr(importlib.import_module(module), kind)
        setattr(owner, method, _then_wait(getattr(owner, method)))
