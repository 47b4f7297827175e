"""GPUs. The verdict must know that one was used, even where the fills cannot reach it."""
from __future__ import annotations

import contextlib
import sys

from ..wire import events


def report_and_wait() -> None:
    """At the script's end. A copy waits for its own stream only, and another may still be writing a leftover."""
    for name in ("cuda", "xpu"):
        runtime = sys.modules.get(f"torch.{name}")
        if runtime is None or not getattr(runtime, "is_initialized", bool)():
            continue
        version = sys.modules["torch"].version
        events.library(name, str(getattr(version, name, None) or getattr(version, "hip", "")))
        with contextlib.suppress(RuntimeError):  # A kernel's error comes again when a tensor is read.
            runtime.synchronize()
