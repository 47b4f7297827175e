"""Sees the values that are handed to `numpy.testing`, `torch.testing` and `pytest.approx`."""
from __future__ import annotations

import functools
import inspect
import threading
import types
from typing import Any, Callable, Mapping, Sequence

from ..process.import_hooks import when_imported

# Takes "actual" or "expected", and the value. Returns whether it found anything to compare in it.
Listener = Callable[[str, object], bool]
# Picks the actual and the expected value from a call's arguments and keywords.
_Choice = Callable[[Sequence[Any], Mapping[str, Any]], Sequence[Any]]

# Each with the position of its actual value. The expected one follows that.
_OF_NUMPY = {"assert_allclose": 0, "assert_almost_equal": 0, "assert_approx_equal": 0, "assert_array_almost_equal": 0,
             "assert_array_almost_equal_nulp": 0, "assert_array_compare": 1, "assert_array_equal": 0,
             "assert_array_less": 0, "assert_array_max_ulp": 0, "assert_equal": 0}
_OF_TORCH = {"assert_close": 0, "assert_allclose": 0}

_calls = threading.local()


def _watched(original: Callable[..., Any], values_of: _Choice, listener: Listener) -> Callable[..., Any]:
    @functools.wraps(original)
    def watched(*arguments: Any, **keywords: Any) -> Any:
        if getattr(_calls, "are_seen", False):
            return original(*arguments, **keywords)
        _calls.are_seen = True
        try:
            # An object that we cannot read may reach an inner assertion as an array.
            _calls.are_seen = all(list(map(listener, ("actual", "expected"), values_of(arguments, keywords))))
            return original(*arguments, **keywords)
        finally:
            _calls.are_seen = False

    return watched


def _forward(*arguments: Any, _target: Callable[..., Any], **keywords: Any) -> Any:
    return _target(*arguments, **keywords)


def _watch_function(module: Any, name: str, position: int, listener: Listener) -> None:
    """Changes the function itself, since libraries that were imported earlier hold it under names of their own."""
    function = inspect.unwrap(getattr(module, name))
    code = function.__code__
    names = code.co_varnames[position:position + 2]

    def values_of(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Sequence[Any]:
        given = arguments[position:position + 2]
        return [*given, *map(keywords.get, names[len(given):])]

    if code.co_freevars:  # Its code cannot be exchanged.
        setattr(module, name, _watched(getattr(module, name), values_of, listener))
        return
    original = types.FunctionType(code, function.__globals__, function.__name__, function.__defaults__)
    original.__kwdefaults__ = function.__kwdefaults__
    function.__code__, function.__defaults__, function.__wrapped__ = _forward.__code__, None, original
    function.__kwdefaults__ = {"_target": _watched(original, values_of, listener)}


def _watch_approx(pytest: Any, listener: Listener) -> None:
    def values_of(arguments: Sequence[Any], _: Mapping[str, Any]) -> Sequence[Any]:
        return arguments[1], arguments[0].expected

    kinds = [[kind for kind in type(pytest.approx(0)).__mro__ if kind.__module__.startswith("_pytest")][-1]]
    for kind in kinds:
        kinds.extend(kind.__subclasses__())
        if "__eq__" in vars(kind):
            setattr(kind, "__eq__", _watched(vars(kind)["__eq__"], values_of, listener))


def watch(pytest: Any, listener: Listener) -> None:
    def watch_all(positions: Mapping[str, int], module: Any) -> None:
        for name in filter(functools.partial(hasattr, module), positions):
            _watch_function(module, name, positions[name], listener)

    when_imported("numpy.testing", functools.partial(watch_all, _OF_NUMPY))
    when_imported("torch.testing", functools.partial(watch_all, _OF_TORCH))
    _watch_approx(pytest, listener)
