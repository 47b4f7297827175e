"""Fits the instruction sets that a run is to do without to the NumPy that is installed."""
from __future__ import annotations

import os
import sys

from ..wire import events

_VARIABLE = "NPY_DISABLE_CPU_FEATURES"


def _optional_features() -> list[str]:
    """From a child, since NumPy reads the variable as it is imported."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            __import__("numpy")
            core = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
            os.write(writer, " ".join(name for name in core.__cpu_dispatch__ if core.__cpu_features__[name]).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader) as answer:
        features = answer.read().split()
    os.waitpid(child, 0)
    return features


def hold_numpy() -> None:
    """NumPy warns of a name that it does not know, and fails to load without a feature that it was built to need."""
    unwanted = os.environ.pop(_VARIABLE, "").split(",")
    os.environ.pop("NPY_ENABLE_CPU_FEATURES", None)
    features = ",".join(name for name in _optional_features() if name in unwanted)
    if features:
        os.environ[_VARIABLE] = features
        events.fact("features disabled in NumPy", features)
