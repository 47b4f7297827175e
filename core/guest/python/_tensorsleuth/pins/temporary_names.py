"""Gives `tempfile` the same names in every run, whatever the seed. Each run has its own files, so they cannot clash."""
from __future__ import annotations

import collections
import hashlib
import os
import sys
import tempfile
from types import FrameType
from typing import Any

_LENGTH = 8


class Names:
    def __init__(self, lineage: str) -> None:
        self._lineage = lineage
        self._counts: collections.Counter[object] = collections.Counter()
        self._forks = 0

    def next_for(self, module: object, characters: str) -> str:
        """A sequence for each module: some take a name as they are imported, which a forked run has skipped."""
        self._counts[module] += 1
        digest = hashlib.shake_128(f"{self._lineage}/{module}/{self._counts[module]}".encode()).digest(_LENGTH)
        return "".join(characters[byte % len(characters)] for byte in digest)

    def count_fork(self) -> None:
        self._forks += 1

    def enter_child(self) -> None:
        self._lineage += f"/child {self._forks}"


def _asking_module() -> object:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__") in (__name__, "tempfile"):
        if frame.f_code.co_name == "_get_default_tempdir":  # Its trial file, which the fork server may have made.
            return "tempfile"
        frame = frame.f_back
    return frame and frame.f_globals.get("__name__")


def pin(lineage: str = "") -> None:
    names = Names(lineage)
    os.register_at_fork(before=names.count_fork, after_in_child=names.enter_child)

    def next_name(sequence: Any) -> str:
        return names.next_for(_asking_module(), sequence.characters)

    setattr(getattr(tempfile, "_RandomNameSequence"), "__next__", next_name)
