"""Notices the script's threads and workers, and disturbs them with short seeded delays, so that a race shows."""
from __future__ import annotations

import collections
import itertools
import os
import random
import sys
import threading
import time
from types import CodeType, FrameType
from typing import Any

from ..process import native
from ..process.user_code import is_user_file
from . import turns

# Where a library's thread or worker hands on what it has made.
_HANDOVERS = {"put", "send", "set_result"}
_LONGEST_FIRST_DELAY = 0.01
_LONGEST_DELAY = 0.001
# For each process, and for each thread. They bound what a delayed run costs.
_SECONDS_OF_DELAY = 1.0
_MOST_EVENTS = 300_000


class _Delays:
    """Delays each place at first half of the time, and ever more seldom later."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._seconds_left = _SECONDS_OF_DELAY
        with native.heap_paused():
            self._draws = random.Random(seed)

    def for_child(self) -> _Delays:
        return _Delays(f"{self._seed}/{self._draws.random()}")

    def maybe_wait(self, visits: int = 1) -> None:
        if self._seconds_left > 0 and self._draws.random() < min(0.5, 4 / visits):
            seconds = self._draws.random() * (_LONGEST_FIRST_DELAY if visits == 1 else _LONGEST_DELAY)
            self._seconds_left -= seconds
            time.sleep(seconds)

    def disturb_this_thread(self, *_: object) -> None:
        visits: collections.Counter[tuple[CodeType, int]] = collections.Counter()
        events = itertools.count()

        def at_calls(frame: FrameType, event: str, _: object) -> None:
            if next(events) > _MOST_EVENTS:
                sys.setprofile(None)
            code = frame.f_code
            if is_user_file(code.co_filename) or (event == "call" and code.co_name in _HANDOVERS):
                visits[code, frame.f_lineno] += 1
                self.maybe_wait(visits[code, frame.f_lineno])

        self.maybe_wait()
        sys.setprofile(at_calls)


def _keep_lines_whole(stream: Any) -> None:
    """`print` writes piece by piece, and another thread's line must not come in between."""
    if not hasattr(stream, "__dict__") or hasattr(stream, "unfinished_lines"):
        return
    write, flush = stream.write, stream.flush
    unfinished: dict[int, str] = {}

    def write_lines(text: str) -> int:
        if not isinstance(text, str):
            return int(write(text))
        lines, end, rest = (unfinished.pop(threading.get_ident(), "") + text).rpartition("\n")
        if rest:
            unfinished[threading.get_ident()] = rest
        if end:
            write(lines + end)
        return len(text)

    def flush_all() -> None:
        for thread in list(unfinished):
            if thread == threading.get_ident() or thread not in sys._current_frames():
                write(unfinished.pop(thread, ""))
        flush()

    vars(stream).update(write=write_lines, flush=flush_all, unfinished_lines=unfinished)


def watch(level: int, takes_turns: bool, lineage: str = "") -> None:
    """`lineage` names a worker that was started anew."""
    delays = _Delays(f"{level}{lineage}") if level else None
    child_delays = delays
    start_thread = threading.Thread.start

    def began_another() -> None:
        native.process.tensorsleuth_factors_use(b"scheduling")
        if delays:
            delays.maybe_wait()

    def start(thread: threading.Thread) -> None:
        if type(thread).__module__.startswith("tqdm."):  # It only looks for bars that have stalled.
            return start_thread(thread)
        for stream in (sys.__stdout__, sys.__stderr__):
            _keep_lines_whole(stream)
        start_thread(thread)
        began_another()

    def before_fork() -> None:
        nonlocal child_delays
        child_delays = delays and delays.for_child()

    def enter_worker() -> None:
        nonlocal delays
        delays = child_delays
        if delays:
            threading.setprofile(delays.disturb_this_thread)
            delays.disturb_this_thread()

    setattr(threading.Thread, "start", start)
    os.register_at_fork(before=before_fork, after_in_parent=began_another, after_in_child=enter_worker)
    if lineage:
        began_another()
        enter_worker()
    elif delays:
        threading.setprofile(delays.disturb_this_thread)
    if takes_turns:
        turns.enforce()
