"""Names the libraries that cut their arrays from a pool of their own, which the fills do not reach."""
from __future__ import annotations

import sys
from typing import Any, Callable, Iterator, Mapping

from ..process.import_hooks import series_of
from ..wire import events


def _always(_: Any) -> bool:
    return True


def _fills_over_ours(torch: Any) -> bool:
    """Only this series has no switch for that."""
    return series_of(torch) == (2, 1) and bool(torch.are_deterministic_algorithms_enabled())


# A module, the name of its pool, and whether that is in use once the module is imported.
_POOLS: tuple[tuple[str, str, Callable[[Any], bool]], ...] = (
    ("torch", "torch's deterministic mode", _fills_over_ours),
    # Runs ask Arrow for the system's allocator, but a script can choose another.
    ("pyarrow", "Arrow", lambda arrow: bool(arrow.default_memory_pool().backend_name != "system")),
    # XLA lays out a computation's temporaries within one block.
    ("jax", "JAX", _always),
    ("tensorflow", "TensorFlow", _always),
    ("onnxruntime", "ONNX Runtime", _always),
    ("polars", "Polars", _always),
    ("duckdb", "DuckDB", _always),
    ("cupy", "CuPy", _always),
    ("paddle", "PaddlePaddle", _always),
)


def in_use(modules: Mapping[str, Any]) -> Iterator[str]:
    for module, name, is_used in _POOLS:
        try:
            if modules.get(module) is not None and is_used(modules[module]):
                yield name
        except (AttributeError, ValueError):  # A module of the user's that merely has the name.
            continue


def report() -> None:
    """At the script's end."""
    for name in in_use(sys.modules):
        events.unpoisoned_pool(name)
