"""Keeps libraries' cache folders from run to run, though each run has its own files.

A run takes a folder's kept files before a library looks there, and afterwards keeps what the library has added. So a
run that is killed leaves nothing half written. A run that added something has printed, drawn and allocated what later
ones will not, so the inspector repeats it: see core/launch/cache_reuse.h.
"""
from __future__ import annotations

import contextlib
import fcntl
import filecmp
import hashlib
import os
import shutil
import stat
import threading
from typing import Callable, Iterator

from ..process import native

# Larger files are linked. Smaller ones are copied, since libraries rewrite indexes and logs in place.
_LARGEST_COPY = 1 << 20
_UNFINISHED = (".lock", ".tmp", ".incomplete")


def _files_under(root: str) -> Iterator[str]:
    for folder, _, names in os.walk(root):
        yield from (os.path.relpath(os.path.join(folder, name), root) for name in names
                    if not name.endswith(_UNFINISHED))


def _are_alike(one: str, other: str) -> bool:
    if os.path.islink(one) or os.path.islink(other):
        return os.path.islink(one) and os.path.islink(other) and os.readlink(one) == os.readlink(other)
    return os.path.exists(other) and filecmp.cmp(one, other)


def mirror(source: str, target: str) -> bool:
    """Returns whether `target` lacked anything."""
    lacked = False
    for name in _files_under(source):
        old, new = os.path.join(source, name), os.path.join(target, name)
        with contextlib.suppress(OSError):  # The library will make the file again, or meet the same error itself.
            if _are_alike(old, new):
                continue
            os.makedirs(os.path.dirname(new), exist_ok=True)
            draft, status = f"{new}.{os.getpid()}.tmp", os.lstat(old)
            if stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_COPY:
                shutil.copy2(old, draft)
            else:
                os.link(old, draft, follow_symlinks=False)
            os.replace(draft, new)
            lacked = True
    return lacked


class _Cache:
    """Uses that overlap in one process, nested or in threads, count as one."""

    def __init__(self, folder: str, run_folder: str, root: str) -> None:
        self._folder, self._run_folder = folder, run_folder
        self._place = os.path.join(root, hashlib.sha256(os.fsencode(folder)).hexdigest()[:16])
        self._guard = threading.Lock()
        self._users = self._uses = 0
        self._lock = -1

    def _receipt(self) -> str:
        return os.path.join(self._place, f"use {self._uses}")

    def enter(self) -> None:
        with self._guard:
            if self._users == 0:
                self._uses += 1
                os.makedirs(self._place, exist_ok=True)
                self._lock = os.open(self._place, os.O_RDONLY)
                fcntl.flock(self._lock, fcntl.LOCK_EX)
                mirror(os.path.join(self._place, "files"), self._folder)
                # Other runs wait only for the first to come this far, so that they need not compile the same.
                if os.path.exists(self._receipt()):
                    fcntl.flock(self._lock, fcntl.LOCK_UN)
            self._users += 1

    def leave(self) -> None:
        with self._guard:
            self._users -= 1
            if self._users > 0:
                return
            fcntl.flock(self._lock, fcntl.LOCK_EX)
            written = os.path.join(self._run_folder, "files/written") + self._folder
            if mirror(written, os.path.join(self._place, "files")):
                report_filling(self._run_folder)
            with contextlib.suppress(OSError):
                os.mkdir(self._receipt())
            fcntl.flock(self._lock, fcntl.LOCK_UN)  # A forked child may have the descriptor too.
            os.close(self._lock)


def report_filling(run_folder: str) -> None:
    if run_folder:
        os.makedirs(os.path.join(run_folder, "filled a cache"), exist_ok=True)


class CacheStore:
    def __init__(self, workspace: str) -> None:
        self.workspace = workspace
        self.run_folder = ""  # Until a run starts, nothing is kept.
        self._caches: dict[str, _Cache] = {}
        os.register_at_fork(after_in_child=self._caches.clear)

    def set_aside(self, path: str) -> None:
        """This file or folder is no result."""
        if self.run_folder:
            with open(os.path.join(self.run_folder, "caches"), "ab") as listed:
                listed.write(os.fsencode(os.path.realpath(path)) + b"\0")

    def _cache_in(self, folder: str) -> _Cache:
        if folder not in self._caches:
            self.set_aside(folder)
        return self._caches.setdefault(folder, _Cache(folder, self.run_folder, os.path.join(self.workspace, "caches")))

    def answer_once(self, question: str, find_out: Callable[[], bool]) -> bool:
        record = os.path.join(self.workspace, "caches", hashlib.sha256(question.encode()).hexdigest())
        with contextlib.suppress(OSError):
            return os.readlink(record) == "True"
        answer = find_out()
        with contextlib.suppress(OSError):
            os.symlink(str(answer), record)
            report_filling(self.run_folder)
        return answer

    @contextlib.contextmanager
    def using(self, given: str) -> Iterator[None]:
        """Nothing in this folder is a result from now on, unless the script works in it."""
        folder = os.path.realpath(os.path.expanduser(given))
        if not self.run_folder or os.path.commonpath([folder, os.getcwd()]) == folder:
            yield
            return
        with native.heap_paused():
            cache = self._cache_in(folder)
            cache.enter()
        try:
            yield
        finally:
            with native.heap_paused():
                cache.leave()
