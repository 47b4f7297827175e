"""The optional call for a value that a script neither prints nor keeps, or whose right answer it knows.

Under tensorsleuth, `import tensorsleuth` always works. Copy this file beside a script that must also run
without the tool: there `probe` does nothing.
"""
from typing import Callable, Optional, TypeVar

Value = TypeVar("Value")

_record: Optional[Callable[[str, object], None]] = None
_record_with_answer: Optional[Callable[[str, object, object, Optional[float], Optional[float]], None]] = None
_NO_ANSWER = object()


def probe(name: str, value: Value, expected: object = _NO_ANSWER, *, rtol: Optional[float] = None,
          atol: Optional[float] = None) -> Value:
    """Capture a tensor, array, number, module or container of these under `name`, and return it unchanged.

    Elements further than `atol + rtol * abs(expected)` from `expected` are reported as wrong. The default
    tolerances are those of torch.testing.
    """
    if not isinstance(name, str):
        raise TypeError("probe takes the name first, then the value: probe('hidden', hidden)")
    for tolerance in (rtol, atol):
        if tolerance is not None and expected is _NO_ANSWER:
            raise TypeError("probe takes rtol and atol only with an expected answer")
        if tolerance is not None and not 0 <= tolerance < float("inf"):
            raise ValueError("rtol and atol must be finite and not negative")
    if expected is _NO_ANSWER and _record is not None:
        _record(name, value)
    elif expected is not _NO_ANSWER and _record_with_answer is not None:
        _record_with_answer(name, value, expected, rtol, atol)
    return value


def __getattr__(name: str) -> object:
    hint = "; this file holds only `probe`, and stands in for the package" if name in ("run", "load") else ""
    raise AttributeError(f"{__file__} has no attribute {name!r}{hint}")


if __name__ == "__main__" and globals().get("__spec__"):
    raise SystemExit(f"{__file__} holds only `probe`, and hides the package from `python -m`. Run `tensorsleuth`.")
