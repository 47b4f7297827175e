"""Sees the prints and saves that the source does not show: through logging, an alias, or another library."""
from __future__ import annotations

import functools
import sys
import threading
from typing import Any, Callable

from ..process.import_hooks import when_imported
from ..wire.events import Role
from .recorder import Recorder

_calls = threading.local()


def is_printing() -> bool:
    """Or saving."""
    return getattr(_calls, "inside", False)


def install(recorder: Recorder) -> None:
    def watch(owner: Any, name: str, role: Role, first: int, last: int | None) -> None:
        """The values are the positional arguments `first` to `last`, and any keyword argument."""
        original: Callable[..., Any] = getattr(owner, name)

        @functools.wraps(original)
        def watched(*arguments: Any, **keywords: Any) -> Any:
            if is_printing():  # A printer printing the parts of its value.
                return original(*arguments, **keywords)
            _calls.inside = True
            try:
                for value in (*arguments[first:last], *(keywords.values() if role == "saved" else ())):
                    recorder.record_unannounced(role, value)
                return original(*arguments, **keywords)
            finally:
                _calls.inside = False

        setattr(owner, name, watched)

    def watch_torch(torch: Any) -> None:
        watch(torch._tensor_str, "_str", "printed", 0, 1)
        watch(torch.serialization, "save", "saved", 0, 1)
        torch.save = torch.serialization.save

    def watch_numpy(numpy: Any) -> None:
        printing = sys.modules.get("numpy._core.arrayprint") or sys.modules["numpy.core.arrayprint"]
        if hasattr(printing, "_array2string"):
            watch(printing, "_array2string", "printed", 0, 1)
        for name in ("save", "savez", "savez_compressed", "savetxt"):
            watch(numpy, name, "saved", 1, None)

    when_imported("torch", watch_torch)
    when_imported("numpy", watch_numpy)
