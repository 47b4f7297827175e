"""Sees the prints and saves that the source does not show: through logging, an alias, or another library."""
from __future__ import annotations

import functools
import sys
import threading
from typing import Any, Callable, Mapping, Sequence

from ..process.import_hooks import when_imported
from ..wire.events import Role
from .recorder import Recorder

_calls = threading.local()
_FRAME_PRINTERS = ("__repr__", "to_string", "to_markdown")
_FRAME_SAVERS = ("to_csv", "to_json", "to_parquet", "to_feather", "to_pickle", "to_excel", "to_hdf", "to_stata")

# Picks the values from a call's arguments and keywords.
_Choice = Callable[[Sequence[Any], Mapping[str, Any]], Sequence[Any]]


def is_printing() -> bool:
    """Or saving."""
    return getattr(_calls, "inside", False)


def _first(arguments: Sequence[Any], _: Mapping[str, Any]) -> Sequence[Any]:
    return arguments[:1]


def _whole_frame(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Sequence[Any]:
    """Nothing if only some columns are written. The others are no result, and the file or text is compared anyway."""
    return arguments[:1] if keywords.get("columns") is None else ()


def install(recorder: Recorder) -> None:
    def watch(owner: Any, name: str, role: Role, values_of: _Choice) -> None:
        original: Callable[..., Any] = getattr(owner, name)

        @functools.wraps(original)
        def watched(*arguments: Any, **keywords: Any) -> Any:
            if is_printing():  # A printer printing the parts of its value.
                return original(*arguments, **keywords)
            _calls.inside = True
            try:
                for value in values_of(arguments, keywords):
                    recorder.record_unannounced(role, value)
                return original(*arguments, **keywords)
            finally:
                _calls.inside = False

        setattr(owner, name, watched)

    def watch_torch(torch: Any) -> None:
        watch(torch._tensor_str, "_str", "printed", _first)
        watch(torch.serialization, "save", "saved", lambda arguments, keywords: [*arguments[:1], *keywords.values()])
        torch.save = torch.serialization.save

    def watch_numpy(numpy: Any) -> None:
        printing = sys.modules.get("numpy._core.arrayprint") or sys.modules["numpy.core.arrayprint"]
        if hasattr(printing, "_array2string"):
            watch(printing, "_array2string", "printed", _first)
        for name in ("save", "savez", "savez_compressed", "savetxt"):
            watch(numpy, name, "saved", lambda arguments, keywords: [*arguments[1:], *keywords.values()])

    def watch_pandas(pandas: Any) -> None:
        for kind in (getattr(pandas, name) for name in ("DataFrame", "Series") if hasattr(pandas, name)):
            for name in filter(functools.partial(hasattr, kind), (*_FRAME_PRINTERS, *_FRAME_SAVERS)):
                watch(kind, name, "printed" if name in _FRAME_PRINTERS else "saved", _whole_frame)

    when_imported("pandas", watch_pandas)
    when_imported("torch", watch_torch)
    when_imported("numpy", watch_numpy)
