"""A test that takes its process down, or never ends, does not take the later ones with it."""
from __future__ import annotations

import os
import signal
from typing import NoReturn

from ..process import native
from ..wire import channel, events

# Each costs another collection.
_MOST_RESTARTS = 20
_LOOKS_PER_LIMIT = 4

ended_earlier: set[str] = set()


def _end_as(status: int) -> NoReturn:
    if os.WIFSIGNALED(status):
        if os.WTERMSIG(status) != signal.SIGKILL:
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def _end_if_stuck(child: int, test_seconds: float) -> bool:
    """Waits until the child has ended, and leaves it to be reaped. Returns whether it had to be killed."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    last_test, looks = "", 0
    while looks < _LOOKS_PER_LIMIT and not os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        if signal.sigtimedwait([signal.SIGCHLD], test_seconds / _LOOKS_PER_LIMIT) is None:
            test = events.progress_of_tests()[1]
            last_test, looks = test, looks + 1 if test and test == last_test else 0
    if looks == _LOOKS_PER_LIMIT:
        os.kill(child, signal.SIGKILL)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return looks == _LOOKS_PER_LIMIT


def survive_crashes(test_seconds: float) -> None:
    """Returns in a child; and again in another, for the tests that are left, whenever one dies in a test."""
    events.started(os.getpid())
    for restarts_left in range(_MOST_RESTARTS, -1, -1):
        child = os.fork()
        if child == 0:
            return
        was_stuck = test_seconds > 0 and _end_if_stuck(child, test_seconds)
        status = os.waitpid(child, 0)[1]
        native.remove_openmp_entry(child)
        # Neither the kernel's killing for memory nor our own failure is the test's doing.
        is_tests = was_stuck or (status != signal.SIGKILL and status >> 8 != channel.AGENT_FAILED)
        reached, test = events.progress_of_tests()
        if not (test and is_tests and restarts_left):
            _end_as(status)
        ended_earlier.update(reached)
        how = (f"was still running after {test_seconds:g} s" if was_stuck
               else f"crashed with {signal.Signals(os.WTERMSIG(status)).name}" if os.WIFSIGNALED(status)
               else f"exited with status {os.WEXITSTATUS(status)}")
        events.test_ended(test, "error", f"its process {how}", ended_process=True)
