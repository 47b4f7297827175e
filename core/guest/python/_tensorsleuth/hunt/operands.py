"""A call's tensors, as recipes: each trial makes them anew, so that they lie between its own red zones."""
from __future__ import annotations

import dataclasses
import enum
import math
from typing import Any, Callable, Sequence

import torch


class Layout(enum.Enum):
    CONTIGUOUS = "contiguous"
    TRANSPOSED = "transposed"
    CHANNELS_LAST = "channels-last"
    GAPS = "gapped"  # Every second element of its storage. The others are never written.
    PADDED = "row-padded"  # Likewise, with one such element after each row.
    EXPANDED = "expanded"  # One value, with strides of zero.
    AS_GIVEN = "as given"  # Any other view, copied with its whole storage.


def strides_of(shape: Sequence[int], layout: Layout) -> tuple[int, ...]:
    fastest_first = list(reversed(range(len(shape))))
    if layout is Layout.TRANSPOSED:
        fastest_first[:2] = reversed(fastest_first[:2])
    elif layout is Layout.CHANNELS_LAST and len(shape) > 2:
        fastest_first.insert(0, fastest_first.pop(-2))
    strides = [0] * len(shape)
    stride = 2 if layout is Layout.GAPS else 1
    for axis in fastest_first:
        strides[axis] = stride
        stride *= max(shape[axis], 1) + (layout is Layout.PADDED and axis == fastest_first[0])
    return tuple(strides)


def is_dense(tensor: Any) -> bool:
    return bool(tensor.layout is torch.strided and not tensor.is_quantized and not getattr(tensor, "is_nested", False))


def is_conjugate(tensor: Any) -> bool:
    return hasattr(tensor, "is_conj") and bool(tensor.is_conj())


def _storage_length(tensor: Any) -> int:
    if hasattr(tensor, "untyped_storage"):
        return int(tensor.untyped_storage().nbytes() // tensor.element_size())
    return int(tensor.storage().size())


def counting(shape: tuple[int, ...], dtype: Any) -> Any:
    return torch.arange(math.prod(shape)).reshape(shape).to(dtype)


def whole_storage(tensor: Any) -> Any:
    """With the bits that it holds, also under a conjugate view."""
    return (tensor.conj() if is_conjugate(tensor) else tensor).as_strided((_storage_length(tensor),), (1,), 0)


@dataclasses.dataclass(frozen=True, eq=False)
class Operand:
    shape: tuple[int, ...]
    dtype: Any
    # None for a tensor that is handed over unwritten.
    values: Any = None
    layout: Layout = Layout.CONTIGUOUS
    is_differentiable: bool = False

    @staticmethod
    def of(tensor: Any) -> Operand:
        values = tensor.detach() if tensor.requires_grad else tensor
        shape = () if getattr(tensor, "is_nested", False) else tuple(values.shape)
        is_view = is_dense(values) and (values.stride() != strides_of(shape, Layout.CONTIGUOUS)
                                        or _storage_length(values) != math.prod(shape) or is_conjugate(values))
        layout = Layout.AS_GIVEN if is_view else Layout.CONTIGUOUS
        return Operand(shape, values.dtype, values, layout, tensor.requires_grad)

    @property
    def is_dense(self) -> bool:
        return self.values is None or is_dense(self.values)

    def changed(self, **fields: Any) -> Operand:
        return dataclasses.replace(self, **fields)

    def unwritten(self) -> Operand:
        return self.changed(values=None, layout=Layout.CONTIGUOUS)

    def holding(self, values: Any) -> Operand:
        """With other values, perhaps of another shape, which a view as given cannot keep its place for."""
        layout = Layout.CONTIGUOUS if self.layout is Layout.AS_GIVEN or not values.numel() else self.layout
        own = torch.empty(values.shape, dtype=self.dtype).copy_(values)
        return self.changed(shape=tuple(own.shape), values=own, layout=layout)

    def laid_out(self, layout: Layout) -> Operand:
        """Itself, if that layout would make no difference to it."""
        if not self.is_dense or layout is self.layout:
            return self
        if layout is Layout.EXPANDED:
            if self.values is None or math.prod(self.shape) < 2:
                return self
        elif layout is not Layout.CONTIGUOUS and strides_of(self.shape, layout) == strides_of(self.shape, self.layout):
            return self
        return (self if self.values is None else self.holding(self.values)).changed(layout=layout)

    def make(self) -> Any:
        values, layout = self.values, self.layout
        if values is None:
            return torch.empty_strided(self.shape, strides_of(self.shape, layout), dtype=self.dtype)
        if layout is Layout.CONTIGUOUS:
            return values.clone()
        if layout is Layout.EXPANDED:
            return values.flatten()[0].clone().expand(self.shape)
        if layout is Layout.AS_GIVEN:
            view = whole_storage(values).clone().as_strided(self.shape, values.stride(), values.storage_offset())
            return view.conj() if is_conjugate(values) else view
        return torch.empty_strided(self.shape, strides_of(self.shape, layout), dtype=self.dtype).copy_(values)


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    """Goes into plain lists, tuples and dicts."""
    kind = type(value)
    if kind is tuple or kind is list:
        return kind([map_leaves(change, item) for item in value])
    if kind is dict:
        return {key: map_leaves(change, item) for key, item in value.items()}
    return change(value)


def map_each_once(kind: type, change: Callable[[Any], Any], value: Any) -> Any:
    """Changes the leaves of one type. What was the same object twice is so afterwards."""
    changed: dict[int, Any] = {}

    def change_once(leaf: Any) -> Any:
        if not isinstance(leaf, kind):
            return leaf
        if id(leaf) not in changed:
            changed[id(leaf)] = change(leaf)
        return changed[id(leaf)]

    return map_leaves(change_once, value)


def operands_in(value: Any) -> list[Operand]:
    found: list[Operand] = []
    map_each_once(Operand, found.append, value)
    return found
