"""The optional call for a value that a script neither prints nor keeps.

Under tensorsleuth, `import tensorsleuth` always works. Copy this file beside a script that must also run
without the tool: there `probe` does nothing.
"""
from typing import Callable, Optional, TypeVar

Value = TypeVar("Value")

_record: Optional[Callable[[str, object], None]] = None


def probe(name: str, value: Value) -> Value:
    """Capture a tensor, array, number, module or container of these under `name`, and return it unchanged."""
    if not isinstance(name, str):
        raise TypeError("probe takes the name first, then the value: probe('hidden', hidden)")
    if _record is not None:
        _record(name, value)
    return value
