"""Sees what a step reads besides its sources. See `OtherInputs` in core/model/steps.h."""
from __future__ import annotations

import random
import sys
from typing import Any, Callable, Iterable

from ..capture.values import is_array, is_instance, is_tensor
from .step_file import UNREAD
from .summary import Summary, attributes_of

_MASK = (1 << 64) - 1
_MOST_ITEMS = 100_000
# Their digest is 0 because they are empty or zero, or they say only where and how to compute.
_PLAIN = (int, str, bytes, list, tuple, dict, set, range, slice, type)
_SETTINGS = (("torch", "device"), ("torch", "dtype"), ("numpy", "dtype"))


def _state_reader(value: Any) -> Callable[[], object] | None:
    if value is random or issubclass(type(value), random.Random) and not issubclass(type(value), random.SystemRandom):
        return lambda: value.getstate()
    if is_instance(value, "numpy.random", "Generator"):
        return lambda: value.bit_generator.state
    has_state = (value is sys.modules.get("numpy.random") or is_instance(value, "numpy.random", "RandomState")
                 or is_instance(value, "torch", "Generator"))
    return (lambda: value.get_state()) if value is not None and has_state else None


def _digest(value: object) -> int:
    return Summary(value, _MOST_ITEMS, False).digest


class OtherInputs:
    """Made before the step runs. `is_as_written` takes a value and its digest."""

    def __init__(self, values: Iterable[object], is_as_written: Callable[[object, int], bool],
                 sees_operators: bool) -> None:
        self.untraced, self.is_opaque = 0, False
        shared = (random, sys.modules.get("numpy.random"), getattr(sys.modules.get("torch"), "default_generator", None))
        readers = list(filter(None, map(_state_reader, shared)))
        for value in values:
            if reader := _state_reader(value):
                readers.append(reader)
            elif is_instance(value, "torch.nn", "Module"):
                self.is_opaque |= not sees_operators
            elif is_instance(value, "torch.optim", "Optimizer"):
                self.is_opaque |= not sees_operators
                self.untraced += _digest([group.get("lr") for group in attributes_of(value).get("param_groups", ())])
            elif not any(is_instance(value, *kind) for kind in _SETTINGS):
                summary = Summary(value, _MOST_ITEMS, False)
                is_plain = issubclass(type(value), (*_PLAIN, float)) or is_tensor(value) or is_array(value)
                self.is_opaque |= bool(summary.flags & UNREAD) or not (summary.digest or is_plain)
                self.untraced += 0 if is_as_written(value, summary.digest) else summary.digest
        self._states = [(reader, _digest(reader())) for reader in readers]

    def fields(self, around: OtherInputs | None = None) -> dict[str, object]:
        """Once the step has run. An operator may take numbers from the statement `around` it."""
        return {"untraced": (self.untraced + (around.untraced if around else 0)) & _MASK,
                "is_opaque": self.is_opaque or bool(around and around.is_opaque),
                "generators": self._drawn_from(), "generators_of_statement": (around or self)._drawn_from()}

    def _drawn_from(self) -> int | None:
        drawn = [before for reader, before in self._states if _digest(reader()) != before]
        return sum(drawn) & _MASK if drawn else None
