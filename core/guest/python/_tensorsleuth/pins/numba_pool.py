"""Runs Numba's parallel loops on the run's number of threads. core/guest/pools has the threads."""
from __future__ import annotations

import ctypes
import functools
import os
import sys
from typing import Any

from ..process import native
from ..process.import_hooks import when_imported
from ..wire import events

_LAYERS = ("tbbpool", "omppool", "workqueue")
# Numba takes the addresses of these from the layer that it chooses.
_REPLACED = ("parallel_for", "get_num_threads", "get_thread_id")
# Numba's own pool has a thread for each core, and a script cannot ask for more.
_MOST_THREADS_TRIED = 4


def _stand_in(count: int, layer: Any) -> None:
    if not all(isinstance(getattr(layer, name, None), int) for name in _REPLACED):
        events.unvaried_pool("Numba")
        return
    pool = sys.modules["numba"].config.NUMBA_NUM_THREADS
    native.process.tensorsleuth_numba_start(count, pool, ctypes.c_void_p(layer.get_num_threads))
    for name in _REPLACED:
        setattr(layer, name, ctypes.cast(getattr(native.process, f"tensorsleuth_numba_{name}"), ctypes.c_void_p).value)


def pin(count: int) -> None:
    """The pool's size is the same in every run, since scripts size arrays by it."""
    if "numba" not in sys.modules:
        size = os.environ.get("NUMBA_NUM_THREADS", "")
        usual = int(size) if size.isdigit() else len(os.sched_getaffinity(0))
        os.environ["NUMBA_NUM_THREADS"] = str(max(usual, _MOST_THREADS_TRIED))
    for layer in _LAYERS:
        when_imported(f"numba.np.ufunc.{layer}", functools.partial(_stand_in, count))
