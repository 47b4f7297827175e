"""Notes the seeds that generators are given. One that changes with the clock tells a finding from a timing."""
from __future__ import annotations

import ctypes
import functools
import gc
import random
import sys
import zlib
from typing import Any, Callable

from ..process import native
from ..process.import_hooks import when_imported
from ..process.user_code import current_line


def _note(seed: object) -> None:
    note = ctypes.PYFUNCTYPE(None, ctypes.c_uint64, ctypes.c_uint64)(("tensorsleuth_clock_note_seed", native.process))
    # Not `repr` of an array, which would count as printing it, nor of an integer, whose digits Python limits.
    if hasattr(seed, "tolist"):
        seed = seed.tolist()
    text = hex(seed) if isinstance(seed, int) else ascii(seed)
    note(current_line()[1], zlib.crc32(text.encode()))


def _noting(original: Callable[..., Any], place: int) -> Callable[..., Any]:
    @functools.wraps(original)
    def noting(*arguments: Any, **keywords: Any) -> Any:
        for seed in (*arguments[place:place + 1], *keywords.values()):
            _note(seed)
        return original(*arguments, **keywords)

    return noting


def _watch_method(kind: type, name: str) -> None:
    """Also of a class that is written in C, where `setattr` is refused."""
    if name in vars(kind):
        gc.get_referents(vars(kind))[0][name] = _noting(vars(kind)[name], 1)
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def _watch_numpy(generators: Any) -> None:
    _watch_method(generators.MT19937, "_legacy_seeding")
    # Every SeedSequence hands its entropy to this.
    sequences = sys.modules[generators.SeedSequence.__module__]
    if hasattr(sequences, "_coerce_to_uint32_array"):
        setattr(sequences, "_coerce_to_uint32_array", _noting(sequences._coerce_to_uint32_array, 0))


def watch() -> None:
    _watch_method(random.Random.__mro__[1], "seed")
    when_imported("numpy.random", _watch_numpy)
    when_imported("torch", lambda torch: _watch_method(torch.Generator, "manual_seed"))
