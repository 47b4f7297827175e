"""The file of one process's steps. It is mapped, so it is whole however the process ends.

core/launch/step_file.cpp reads it, and core/model/steps.h says what each field means.
"""
from __future__ import annotations

import json
import mmap
import os
import struct
from typing import Sequence

NAN, INFINITE, MAKES, SPOILS_INFINITY, APPEARS, PARTIAL, UNREAD, REPEATS, CONTINUES = (1 << bit for bit in range(9))
NON_FINITE = NAN | INFINITE

MOST_STEPS = 1 << 20
_MOST_BYTES = 64 << 20
# The label's number from 1, the iteration, the digest, the flags, how many sources follow, and the forward step.
_HEAD = struct.Struct("=IIQHHI")
# In the label's place, these mark a remark in JSON with its length in the digest's place, and a log that is full.
_REMARK, _CUT = 0xFFFFFFFF, 0xFFFFFFFE


class StepFile:
    def __init__(self, run_folder: str, is_worker: bool) -> None:
        name = f"steps-worker-{os.getpid()}" if is_worker else "steps"
        file = os.open(os.path.join(run_folder, name), os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o600)
        try:
            os.ftruncate(file, _MOST_BYTES + _HEAD.size)
            self._bytes = mmap.mmap(file, 0)
        finally:
            os.close(file)
        self._end = 0
        self.count = 0
        self.is_full = False

    def add_step(self, label: int, iteration: int, digest: int, flags: int, sources: Sequence[int],
                 forward: int) -> None:
        self._append(_HEAD.pack(label + 1, iteration, digest, flags, len(sources), forward)
                     + struct.pack(f"={len(sources)}I", *sources))
        self.count += 1

    def remark(self, **fields: object) -> None:
        text = json.dumps(fields, ensure_ascii=False).encode(errors="replace")
        self._append(_HEAD.pack(_REMARK, 0, len(text), 0, 0, 0) + text)

    def _append(self, record: bytes) -> None:
        if self.is_full:
            return
        if self.count >= MOST_STEPS or self._end + len(record) > _MOST_BYTES:
            self.is_full, record = True, _HEAD.pack(_CUT, 0, 0, 0, 0, 0)
        self._bytes[self._end:self._end + len(record)] = record
        self._end += len(record)
