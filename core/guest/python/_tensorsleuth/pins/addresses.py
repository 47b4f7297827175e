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
    # Whoever asks for malloc wants small objects poisoned, and without the GIL ours would need a lock.
    if os.environ.get("PYTHONMALLOC") == "malloc" or "TENSORSLEUTH_HEAP_OFF" in os.environ or "t" in sys.abiflags:
        return
    ctypes.PYFUNCTYPE(None)(("tensorsleuth_objects_place", native.process))()
