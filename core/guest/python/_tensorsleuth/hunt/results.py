"""Finds the tensors in whatever a call returns, and reads their bits."""
from __future__ import annotations

import dataclasses
import enum
from typing import Any, Iterator, Mapping

import torch

from ..capture import raw_bytes
from ..capture.values import Reader, is_array

_hashing = Reader(None)


def _members(value: Any) -> list[tuple[str, Any]] | None:
    """Each with the source that leads to it. None for a value without any."""
    if isinstance(value, (tuple, list)):
        return [(f"[{index}]", item) for index, item in enumerate(value)]
    if isinstance(value, Mapping):
        return [(f"[{key!r}]", item) for key, item in value.items()]
    if is_array(value) or callable(value) or isinstance(value, enum.Enum):
        return None
    if dataclasses.is_dataclass(value):
        return [(f".{field.name}", getattr(value, field.name)) for field in dataclasses.fields(value)]
    return [(f".{name}", item) for name, item in vars(value).items()] if hasattr(value, "__dict__") else None


def leaves_of(value: Any, path: str = "result", within: tuple[int, ...] = ()) -> Iterator[tuple[str, Any]]:
    members = None if isinstance(value, torch.Tensor) else _members(value)
    if members is None:
        yield path, value
    elif id(value) not in within:
        for step, member in members:
            yield from leaves_of(member, path + step, (*within, id(value)))


def differentiable_in(result: Any) -> dict[str, Any]:
    """By path."""
    return {path: leaf for path, leaf in leaves_of(result) if isinstance(leaf, torch.Tensor) and leaf.requires_grad}


def bits_of(leaf: Any) -> object:
    if isinstance(leaf, torch.Tensor) or is_array(leaf):
        return raw_bytes.read(leaf) or _hashing.describe(leaf)
    text = type(leaf).__name__ if callable(leaf) else repr(leaf)
    if " at 0x" in text and not isinstance(leaf, str):
        raise TypeError(f"a result of type {type(leaf).__name__} cannot be compared")
    return text


def sources_of_gradients(results: list[Any]) -> list[Any]:
    """The tensors that a backward pass would give a gradient, such as a module's parameters."""
    nodes = list(dict.fromkeys(result.grad_fn for result in results if result.grad_fn))
    seen = set(nodes)
    for node in nodes:
        for after, _ in node.next_functions:
            if after and after not in seen:
                seen.add(after)
                nodes.append(after)
    return [node.variable for node in nodes if hasattr(node, "variable")]
