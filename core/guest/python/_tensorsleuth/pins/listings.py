"""Keeps the folders that Python lists to find modules from counting as the script's. See core/guest/factors."""
from __future__ import annotations

from importlib.machinery import FileFinder
from typing import Any

from ..process import native
from ..process.import_hooks import when_imported


def _pause_in(owner: object, method: str) -> None:
    if hasattr(owner, method):
        setattr(owner, method, native.heap_paused()(getattr(owner, method)))


def exempt_imports() -> None:
    def exempt_metadata(metadata: Any) -> None:
        _pause_in(getattr(metadata, "FastPath", None), "children")

    _pause_in(FileFinder, "_fill_cache")
    when_imported("importlib.metadata", exempt_metadata)
    native.process.tensorsleuth_factors_agent_joined()
