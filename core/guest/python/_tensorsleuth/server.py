"""The fork server: imports torch once, then forks a child for each run.

It reads lines on standard input: "run N" starts the run whose folder is WORKSPACE/runs/N, and "end N" kills it.
A run's output goes to the FIFOs `stdout` and `stderr` in its folder, and its wait status to the FIFO `status`.
No operator may run here: with libgomp, the child of a process that ever ran one on two threads hangs.
"""
from __future__ import annotations

import contextlib
import gc
import importlib
import importlib.util
import os
import select
import signal
import sys
from typing import NoReturn

from . import allocators, native, run


def _preimport(names: list[str]) -> None:
    for name in names:
        if "." not in name:
            importlib.import_module(name)
        elif importlib.util.find_spec(name):
            with contextlib.suppress(Exception):  # The script may never need it.
                importlib.import_module(name)
    if "numpy" in sys.modules and native.has_heap:
        allocators.bypass_numpy_cache(sys.modules["numpy"])
    sys.stdout.flush()
    native.process.fflush(None)


class _Server:
    def __init__(self, workspace: str, requests: int) -> None:
        self._workspace = workspace
        self._requests = requests
        self._runs: dict[int, str] = {}
        self._wakeup, self._waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)

    def serve(self) -> NoReturn:
        signal.signal(signal.SIGCHLD, lambda *_: None)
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
                    os._exit(0)
                *lines, pending = (pending + received).split(b"\n")
                for line in lines:
                    self._obey(*line.decode().split())

    def _obey(self, verb: str, number: str) -> None:
        folder = os.path.join(self._workspace, "runs", number)
        if verb == "run":
            child = os.fork()
            if child == 0:
                self._become_run(folder)
            self._runs[child] = folder
            return
        for child, its_folder in self._runs.items():
            if its_folder == folder:
                os.kill(child, signal.SIGKILL)

    def _become_run(self, folder: str) -> NoReturn:
        os.setpgid(0, 0)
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
        run.perform(self._workspace, folder)

    def _reap(self) -> None:
        for child in list(self._runs):
            if os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
                continue
            # Before it is reaped, while its id cannot have passed to a stranger.
            with contextlib.suppress(OSError):
                os.killpg(child, signal.SIGKILL)
            # LLVM's OpenMP registers each child there, and only a normal exit removes the entry.
            with contextlib.suppress(OSError):
                os.unlink(f"/dev/shm/__KMP_REGISTERED_LIB_{child}_{os.getuid()}")
            status = os.waitpid(child, 0)[1]
            with contextlib.suppress(OSError):
                fifo = os.open(os.path.join(self._runs.pop(child), "status"), os.O_WRONLY | os.O_NONBLOCK)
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
    _preimport(detail.split())
    gc.freeze()  # Else each child's first collection would copy every page of the imports.
    gc.enable()
    os.write(requests, b"+")
    _Server(workspace, requests).serve()
