"""GPUs. Their memory is out of the allocator's reach, so the verdict must know that one was used."""
from __future__ import annotations

import contextlib
import sys
from typing import Any

from ..wire import events


def is_recording_graph(tensor: Any) -> bool:
    """A copy to the CPU would end the recording with an error."""
    is_recording = getattr(sys.modules["torch"].cuda, "is_current_stream_capturing", None)
    return bool(tensor.is_cuda and is_recording and is_recording())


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
