"""Knows the Python original of each function and module that the script has scripted or traced.

The script still gets torch's own object, so that it can save it or print its code. Only calls are led elsewhere.
"""
from __future__ import annotations

import contextlib
import copy
import functools
import sys
import weakref
from typing import Any, Callable, Iterator

_MISSING = object()


def _state_of(module: Any) -> list[str]:
    plain = [name for name, value in vars(module).items() if not name.startswith("_")
             and isinstance(value, (bool, int, float, str, sys.modules["torch"].Tensor))]
    return [*plain, *module._buffers]


@contextlib.contextmanager
def _in_state_of(scripted: Any, original: Any) -> Iterator[None]:
    """The two share their parameters, but each has its own mode and attributes."""
    twins = dict(scripted.named_modules())
    lent = [(module, twins[path], name, getattr(module, name)) for path, module in original.named_modules()
            if path in twins for name in _state_of(module) if getattr(twins[path], name, _MISSING) is not _MISSING]
    for module, twin, name, _ in lent:
        setattr(module, name, getattr(twin, name))
    try:
        yield
    finally:
        for module, twin, name, own in lent:
            with contextlib.suppress(AttributeError, RuntimeError):  # TorchScript holds it constant.
                setattr(twin, name, getattr(module, name))
            setattr(module, name, own)


def _call_original(scripted: Any, original: Any, *arguments: Any, **keywords: Any) -> Any:
    modules = all(isinstance(each, sys.modules["torch"].nn.Module) for each in (scripted, original))
    with _in_state_of(scripted, original) if modules else contextlib.nullcontext():
        return original(*arguments, **keywords)


class _Originals:
    def __init__(self, handle: Callable[[Any, Any, str], Any], report_use: Callable[[], None]) -> None:
        self._handle, self._report_use = handle, report_use
        self._by_id: dict[int, tuple[Any, str]] = {}
        self._led_kinds: set[type] = set()

    def remember(self, scripted: Any, original: Any, compiler: str) -> None:
        jit = sys.modules["torch"].jit
        source = original
        original, compiler = self._by_id.get(id(source), (source, compiler))
        kinds = (jit.ScriptModule, jit.ScriptFunction)
        if not isinstance(scripted, kinds) or isinstance(original, kinds):
            return
        if isinstance(source, jit.ScriptModule) and scripted is not source:  # It was frozen.
            try:
                with _in_state_of(source, original):
                    original = copy.deepcopy(original).eval()
            except Exception:  # Whatever the module holds may refuse a copy. Then it has no original.
                return
        self._by_id[id(scripted)] = original, compiler
        weakref.finalize(scripted, functools.partial(self._by_id.pop, id(scripted), None))
        for kind in set(kinds) - self._led_kinds:
            self._led_kinds.add(kind)
            self._lead_calls_of(kind)

    def _lead_calls_of(self, kind: Any) -> None:
        call = kind.__call__

        def led_call(scripted: Any, /, *arguments: Any, **keywords: Any) -> Any:
            if id(scripted) not in self._by_id or sys.modules["torch"].jit.is_tracing():
                return call(scripted, *arguments, **keywords)
            original, compiler = self._by_id[id(scripted)]
            self._report_use()
            eager = functools.partial(_call_original, scripted, original)
            return self._handle(functools.partial(call, scripted), eager, compiler)(*arguments, **keywords)

        kind.__call__ = led_call


def handle_calls(handle: Callable[[Any, Any, str], Any], report_use: Callable[[], None], torch: Any) -> None:
    originals = _Originals(handle, report_use)

    def watch(name: str) -> None:
        make = getattr(torch.jit, name)

        @functools.wraps(make)
        def make_and_remember(*arguments: Any, **keywords: Any) -> Any:
            if name == "script" and len(arguments) < 3:  # It looks up a class's names in its caller's frame.
                keywords["_frames_up"] = keywords.get("_frames_up", 0) + 1
            scripted = make(*arguments, **keywords)
            if arguments and not str(sys._getframe(1).f_globals.get("__name__")).startswith("torch."):
                originals.remember(scripted, arguments[0], f"torch.jit.{name}")
            return scripted

        setattr(torch.jit, name, make_and_remember)

    for name in filter(vars(torch.jit).get, ("script", "trace", "freeze", "optimize_for_inference")):
        watch(name)
