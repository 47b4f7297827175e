"""Runs our set-up for a library whether the fork server imported it or the script does so later."""
from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable, Sequence

from . import native

_waiting: dict[str, list[Callable[[Any], None]]] = {}


class _Finder:
    def __init__(self) -> None:
        self._loading = 0
        self._loaded: list[ModuleType] = []

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _waiting:
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        # A module of the user's that merely has the name is no package.
        if spec is None or spec.loader is None or not (spec.submodule_search_locations or path) or spec.origin is None:
            return spec
        execute = spec.loader.exec_module
        setattr(spec.loader, "exec_module", lambda module: self._execute(execute, module))
        return spec

    def _execute(self, execute: Callable[[ModuleType], None], module: ModuleType) -> None:
        self._loading += 1
        try:
            with native.heap_paused():
                execute(module)
            self._loaded.append(module)
        finally:
            self._loading -= 1
        # torch imports NumPy. Its set-up waits until the allocator is back on.
        while self._loaded and not self._loading:
            loaded = self._loaded.pop(0)
            for callback in _waiting.pop(loaded.__name__, []):
                callback(loaded)


_finder = _Finder()


def when_imported(name: str, callback: Callable[[Any], None]) -> None:
    if name in sys.modules:
        callback(sys.modules[name])
        return
    _waiting.setdefault(name, []).append(callback)
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)


def series_of(library: Any) -> tuple[int, ...]:
    """(1, 13) for version 1.13.1."""
    return tuple(int(part) for part in library.__version__.split(".")[:2])
