"""`probe` outside a run. Inside one, the agent's own `tensorsleuth.py` stands in for this whole package."""
from __future__ import annotations

from typing import TypeVar

Value = TypeVar("Value")

_NO_ANSWER = object()


def probe(name: str, value: Value, expected: object = _NO_ANSWER, *, rtol: float | None = None,
          atol: float | None = None) -> Value:
    """Under tensorsleuth, capture a tensor, array, number, module or container of these. Return it unchanged.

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
    return value
