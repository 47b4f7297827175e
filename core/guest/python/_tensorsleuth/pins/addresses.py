"""Gives the script's objects one layout in memory, or another. core/guest/factors/objects.cpp places them."""
from __future__ import annotations

import ctypes
import gc
import os
import sys

from ..process import native


def pin() -> None:
    """Call it last, so that as little as possible of the agent's lies among them."""
    gc.collect()  # It empties Python's lists of spare objects, and later collections fall at the same points.
    # Whoever chooses Python's allocator wants its checks, and without the GIL ours would need a lock.
    if "PYTHONMALLOC" in os.environ or "TENSORSLEUTH_HEAP_OFF" in os.environ or "t" in sys.abiflags:
        return
    ctypes.PYFUNCTYPE(None)(("tensorsleuth_objects_place", native.process))()
