"""The preloaded libraries, through ctypes."""
from __future__ import annotations

import contextlib
import ctypes
import functools
import os
from typing import Any, Callable, Iterator, Sequence

process = ctypes.CDLL(None)
# Calls through this handle keep the GIL, so no other thread can free a tensor while it is read.
_holding_gil = ctypes.PyDLL(None)

# A natural run has no allocator.
has_heap = hasattr(process, "tensorsleuth_heap_start")


class _View(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("element_bytes", ctypes.c_int64),
        ("axes", ctypes.c_int64),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("byte_strides", ctypes.POINTER(ctypes.c_int64)),
    ]


class _Stored(ctypes.Structure):
    _fields_ = [("digest", ctypes.c_char * 33), ("undefined_bits", ctypes.c_char * 33)]


class _Limits(ctypes.Structure):
    _fields_ = [("captures_of_a_name", ctypes.c_int64), ("captures", ctypes.c_int64), ("gibibytes", ctypes.c_int64)]


@functools.lru_cache(maxsize=None)
def limits() -> _Limits:
    """See core/guest/capture/limits.h."""
    return _Limits.from_address(ctypes.CFUNCTYPE(ctypes.c_void_p)(("tensorsleuth_limits", process))())


def remove_openmp_entry(child: int) -> None:
    """LLVM's OpenMP registers each forked child there, and only a normal exit removes the entry."""
    with contextlib.suppress(OSError):
        os.unlink(f"/dev/shm/__KMP_REGISTERED_LIB_{child}_{os.getuid()}")


def _check(error: int, what: str) -> None:
    if error:
        raise OSError(error, f"{what}: {os.strerror(error)}")


def start(run_folder: str) -> None:
    """Turns on the file shadow and the allocator, here and in every program that this process starts."""
    files = os.path.join(run_folder, "files")
    _check(process.tensorsleuth_files_start(os.fsencode(files)), "cannot protect the user's files")
    os.environ["TENSORSLEUTH_FILES"] = files
    os.environ["TENSORSLEUTH_RUN"] = run_folder
    if has_heap:
        _check(process.tensorsleuth_heap_start(os.fsencode(run_folder)), "cannot start the allocator")


pause_heap: Callable[[], object] = getattr(_holding_gil, "tensorsleuth_heap_pause", lambda: None)
resume_heap: Callable[[], object] = getattr(_holding_gil, "tensorsleuth_heap_resume", lambda: None)


@contextlib.contextmanager
def heap_paused() -> Iterator[None]:
    """Keeps our own allocations, and those of importing a library, out of the experiment."""
    pause_heap()
    try:
        yield
    finally:
        resume_heap()


@functools.lru_cache(maxsize=None)
def _word_of(name: str, *parameters: Any) -> Callable[..., int]:
    return ctypes.PYFUNCTYPE(ctypes.c_uint64, *parameters)((name, process))


def digest(address: int, size: int) -> int:
    return _word_of("tensorsleuth_digest", ctypes.c_void_p, ctypes.c_size_t)(address, size)


def key_of_selected_block(address: int) -> int:
    """0 unless a block begins there, and the run's selection has it."""
    return _word_of("tensorsleuth_heap_selected_key", ctypes.c_void_p)(address) if has_heap else 0


def store(address: int, element_bytes: int, shape: Sequence[int], byte_strides: Sequence[int],
          folder: str | None) -> tuple[str, str]:
    """Returns the digests of the elements and of their definedness, and keeps both in `folder` under these names."""
    integers = ctypes.c_int64 * len(shape)
    view = _View(address, element_bytes, len(shape), integers(*shape), integers(*byte_strides))
    stored = _Stored()
    error = _holding_gil.tensorsleuth_store(ctypes.byref(view), folder and os.fsencode(folder), ctypes.byref(stored))
    _check(error, "cannot store a capture")
    return stored.digest.decode(), stored.undefined_bits.decode()
