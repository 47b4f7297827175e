"""The fork server: imports torch once, then forks a child for each run.

It answers "+" once it is ready, or "-NAME" if that import left it unfit to fork.
It then reads lines on standard input: "run N" starts the run whose folder is WORKSPACE/runs/N, "hunt N" starts a
hunter there, and "end N" kills either.
A run's output goes to the FIFOs `stdout` and `stderr` in its folder, and its wait status to the FIFO `status`.
No operator may run here: with libgomp, the child of a process that ever ran one on two threads hangs.
"""
from __future__ import annotations

import contextlib
import gc
import os
import select
import signal
import sys
import tempfile
from typing import Iterator, NoReturn

from ..pins import allocators
from ..process import native
from . import caches, run
from .preimports import Preimports

_SET_PARENT_DEATH_SIGNAL = 1


@contextlib.contextmanager
def _temporary_folders_in(workspace: str) -> Iterator[None]:
    """Some imports make a folder that only a normal exit removes, which this process never has."""
    make_folder = tempfile.mkdtemp
    setattr(tempfile, "mkdtemp",
            lambda suffix=None, prefix=None, dir=None: make_folder(suffix, prefix, dir or workspace))
    try:
        yield
    finally:
        tempfile.mkdtemp = make_folder


def _preimport(names: list[str], requests: int) -> None:
    def give_up(name: str) -> NoReturn:
        os.write(requests, b"-" + name.encode())
        os._exit(0)

    preimports = Preimports(give_up)
    for name in names:
        preimports.add(name)
    if "numpy" in sys.modules and native.has_heap:
        allocators.bypass_numpy_cache(sys.modules["numpy"])
    caches.adapt_libraries()
    sys.stdout.flush()
    native.process.fflush(None)


def _perform(verb: str, workspace: str, folder: str) -> NoReturn:
    if verb == "run":
        run.perform(workspace, folder)
    from .. import hunt

    hunt.serve(workspace, folder)


class _Server:
    def __init__(self, workspace: str, requests: int) -> None:
        self._workspace = workspace
        self._requests = requests
        self._runs: dict[int, str] = {}
        self._wakeup, self._waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)

    def serve(self) -> NoReturn:
        signal.signal(signal.SIGCHLD, lambda *_: None)
        # If the keeper is killed, it falls to us to end what the runs have started.
        signal.signal(signal.SIGTERM, lambda *_: self._end_all())
        native.process.prctl(_SET_PARENT_DEATH_SIGNAL, int(signal.SIGTERM))
        signal.set_wakeup_fd(self._waker)
        pending = b""
        while True:
            readable = select.select([self._requests, self._wakeup], [], [])[0]
            if self._wakeup in readable:
                os.read(self._wakeup, 4096)
                self._reap()
            if self._requests in readable:
                received = os.read(self._requests, 4096)
                if not received:
                    self._end_all()
                *lines, pending = (pending + received).split(b"\n")
                for line in lines:
                    self._obey(*line.decode().split())

    def _end_all(self) -> NoReturn:
        for child in self._runs:
            with contextlib.suppress(OSError):
                os.killpg(child, signal.SIGKILL)
        os._exit(0)

    def _obey(self, verb: str, number: str) -> None:
        folder = os.path.join(self._workspace, "runs", number)
        if verb != "end":
            child = os.fork()
            if child == 0:
                self._become_child(folder)
                _perform(verb, self._workspace, folder)
            self._runs[child] = folder
            return
        for child, its_folder in self._runs.items():
            if its_folder == folder:
                os.kill(child, signal.SIGKILL)

    def _become_child(self, folder: str) -> None:
        os.setpgid(0, 0)
        native.process.prctl(_SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL))
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for descriptor in (self._requests, self._wakeup, self._waker):
            os.close(descriptor)
        for descriptor, name in ((1, "stdout"), (2, "stderr")):
            fifo = os.open(os.path.join(folder, name), os.O_WRONLY)
            os.dup2(fifo, descriptor)
            os.close(fifo)
        # These were made for the server's log, a file, and would try to seek in a pipe.
        for name in ("stdout", "stderr"):
            old = getattr(sys, name)
            new = open(old.fileno(), "w", buffering=1, encoding=old.encoding, errors=old.errors, closefd=False)
            setattr(sys, name, new)
            setattr(sys, f"__{name}__", new)

    def _reap(self) -> None:
        for child in list(self._runs):
            if os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
                continue
            # Before it is reaped, while its id cannot have passed to a stranger.
            with contextlib.suppress(OSError):
                os.killpg(child, signal.SIGKILL)
            native.remove_openmp_entry(child)
            folder = self._runs.pop(child)
            status = os.waitpid(child, 0)[1]
            with contextlib.suppress(OSError):
                fifo = os.open(os.path.join(folder, "status"), os.O_WRONLY | os.O_NONBLOCK)
                os.write(fifo, status.to_bytes(4, sys.byteorder))
                os.close(fifo)


def main(mode: str, workspace: str, detail: str) -> NoReturn:
    if mode == "once":
        run.perform(workspace, os.path.join(workspace, "runs", detail))
    requests = os.dup(0)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    gc.disable()  # Importing makes little garbage, and looking for it takes a tenth of the time.
    with _temporary_folders_in(workspace):
        _preimport(detail.split(), requests)
    gc.freeze()  # Else each child's first collection would copy every page of the imports.
    gc.enable()
    os.write(requests, b"+")
    _Server(workspace, requests).serve()
