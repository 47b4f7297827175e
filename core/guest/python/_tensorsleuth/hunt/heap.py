"""Changes the allocator's fills from one trial to the next. See core/guest/heap/hunt_hooks.cpp."""
from __future__ import annotations

import contextlib
import ctypes
import itertools
import mmap
import os
import signal
import sys
from types import FrameType
from typing import Callable, Iterator, NamedTuple, Tuple

import torch

from ..process import native

# Modules and addresses, the innermost first.
Stack = Tuple[Tuple[str, int], ...]

NAN, LARGE = 0xFF, 0x5A
# Blocks are numbered as they are allocated: tensors from 0, and all others from here.
FIRST_PLAIN_BLOCK = 1 << 63

# One line there leads to the allocations of many operators.
_MIDDLEMEN = (os.path.dirname(__file__) + os.sep, os.path.dirname(torch.__file__) + os.sep)
_MOMENTS = _ALLOCATED, _FREED, _TOUCHED, _USED, _CRASHED = range(5)  # See core/guest/heap/terms.h.

change = ctypes.PYFUNCTYPE(ctypes.c_uint32, *[ctypes.c_uint16] * 3, *[ctypes.c_uint64] * 2)(
    ("tensorsleuth_heap_change", native.process))
_frame = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_void_p)(
    ("tensorsleuth_heap_frame", native.process))


class Poison(NamedTuple):
    """The arguments of `change`, which returns the number of stray writes since it was last called."""
    fresh: int = 0
    red_zone: int = 0
    freed: int = 0
    first_block: int = 0
    last_block: int = (1 << 64) - 1

    @staticmethod
    def everywhere(fill: int) -> Poison:
        return Poison(fill, fill, fill)


BASELINE = Poison()
# NaN is swallowed by comparisons, and a finite fill by a factor of zero, so it takes both.
POISONS = (Poison.everywhere(NAN), Poison.everywhere(LARGE))


@contextlib.contextmanager
def poisoned(poison: Poison) -> Iterator[None]:
    change(*poison)
    try:
        yield
    finally:
        change(*BASELINE)


def is_in_lone_block(address: int) -> bool:
    """The lone block is the one that was last poisoned alone."""
    return bool(native.process.tensorsleuth_heap_is_selected(ctypes.c_void_p(address)))


def _stack(moment: int) -> Stack:
    """It outlasts a child that crashed."""
    frames = []
    address = ctypes.c_uint64()
    for index in itertools.count():
        module = _frame(moment, index, ctypes.byref(address))
        if module is None:
            break
        frames.append((module.decode(errors="replace"), address.value))
    return tuple(frames)


def stack_of_lone_block() -> Stack:
    return _stack(_ALLOCATED)


def stack_of_crash(crash_a_child: Callable[[], object]) -> Stack:
    native.process.tensorsleuth_heap_witness_crash(0)
    crash_a_child()
    return _stack(_CRASHED)


def _portable(path: str) -> str:
    """As an import would find it, so that shards on other machines give the same name."""
    within = [path[len(folder) + 1:] for folder in sys.path if folder and path.startswith(folder + os.sep)]
    return min(within, key=len, default=os.path.basename(path))


def follow_lone_block() -> Callable[[], str]:
    """Returns what tells the user's line that has allocated a lone block since, here or in a child; or nothing."""
    shared = mmap.mmap(-1, mmap.PAGESIZE)

    def note(_: int, frame: FrameType | None) -> None:
        if frame is not None and not frame.f_code.co_filename.startswith(_MIDDLEMEN):
            shared.write(os.fsencode(f"{_portable(frame.f_code.co_filename)}:{frame.f_lineno}\0"))

    first_signal = signal.SIGRTMAX - len(_MOMENTS)
    for moment in _MOMENTS:
        signal.signal(first_signal + moment, note if moment == _ALLOCATED else signal.SIG_IGN)
    native.process.tensorsleuth_heap_follow_python(first_signal)
    return lambda: shared[:shared.find(b"\0", 0)].decode(errors="replace")
