"""Children that may crash or hang without harm to their parent."""
from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
from multiprocessing.connection import Connection
from typing import Any, Callable, NamedTuple, TypeVar

from ..process import native
from . import CannotHunt, describe

Result = TypeVar("Result")

_CLOCK_PER_CPU_SECOND = 6


class Failure(Exception):
    """Our own code raised in a child."""


class Death(NamedTuple):
    """How a child ended that should have answered."""
    is_hang: bool
    # "SIGSEGV", or "exit status 3".
    what: str

    def __str__(self) -> str:
        return "took too long" if self.is_hang else f"crashed with {self.what}"


def limit(seconds: float) -> None:
    """Ends this process after that much CPU time, or much later if it only waits, so a busy machine makes no hangs.

    0 lifts the limit. No handler is involved, so it works inside a kernel's loop too.
    """
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * _CLOCK_PER_CPU_SECOND)


def _death_of(status: int) -> Death:
    if not os.WIFSIGNALED(status):
        return Death(False, f"exit status {os.WEXITSTATUS(status)}")
    number = os.WTERMSIG(status)
    name = next((known.name for known in signal.Signals if known == number), f"signal {number}")
    return Death(number in (signal.SIGPROF, signal.SIGALRM), name)


class Child:
    def __init__(self, work: Callable[[Connection], object]) -> None:
        self._connection, theirs = multiprocessing.Pipe()
        self._id = os.fork()
        if self._id == 0:
            try:
                self._connection.close()
                for number in (signal.SIGPROF, signal.SIGALRM):
                    signal.signal(number, signal.SIG_DFL)
                work(theirs)
            except BaseException as error:
                theirs.send(error if isinstance(error, (CannotHunt, Failure)) else Failure(describe(error)))
            finally:
                os._exit(0)
        theirs.close()

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # `receive` tells of its death.
            self._connection.send(message)

    def receive(self) -> Any:
        """Its next message, or a Death. Raises what our own code raised in it."""
        # What it has started may hold the pipe open.
        while not self._connection.poll(1) and not os.waitid(os.P_PID, self._id, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            pass
        with contextlib.suppress(EOFError, OSError):
            if self._connection.poll():
                message = self._connection.recv()
                if isinstance(message, Exception):
                    self.end()
                    raise message
                return message
        return self._reap()

    def end(self) -> None:
        if self._id:
            os.kill(self._id, signal.SIGKILL)
            self._reap()

    def _reap(self) -> Death:
        status = os.waitpid(self._id, 0)[1]
        native.remove_openmp_entry(self._id)
        self._connection.close()
        self._id = 0
        return _death_of(status)


def isolated(work: Callable[[], Result]) -> Result | Death:
    child = Child(lambda connection: connection.send(work()))
    try:
        result: Result | Death = child.receive()
        return result
    finally:
        child.end()


def or_give_up(doing: str, work: Callable[[], Result]) -> Result:
    result = isolated(work)
    if isinstance(result, Death):
        raise CannotHunt(f"{doing} {result}")
    return result
