"""Calls the compiled program."""
from __future__ import annotations

import subprocess
from typing import Sequence

from ._binary import ProgramNotFound, find_binary


class Error(RuntimeError):
    """The script could not be started, or a file could not be read or written. The message names the cause."""


def call(words: Sequence[str], descriptors: Sequence[int] = ()) -> subprocess.CompletedProcess[str]:
    try:
        binary = find_binary()
        return subprocess.run([binary, *words], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                              errors="replace", pass_fds=descriptors)
    except ProgramNotFound as error:
        raise Error(str(error)) from None
    except OSError as error:
        raise Error(f"this system cannot start {binary}: {error.strerror}") from None


def failure_of(done: subprocess.CompletedProcess[str]) -> Error:
    return Error(done.stderr.strip() or f"tensorsleuth ended with status {done.returncode}")
