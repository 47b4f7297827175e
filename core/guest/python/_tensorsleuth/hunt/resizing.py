"""Changes the sizes in a call, in ways that often keep it valid. For edge cases and for shrinking."""
from __future__ import annotations

import itertools
import math
from typing import Any, Callable, Iterator, NamedTuple

import torch

from .calls import Call
from .operands import Operand, map_leaves

_MOST_PAIRED_OPERANDS = 4


class AxisGroup(NamedTuple):
    """Axes of one size that may have to change together."""
    size: int
    # An operand's place in `Call.operands`, and its axis.
    axes: frozenset[tuple[int, int]]
    # Integer arguments of that size change too, as the shape in `view` must.
    has_numbers: bool
    # 1 for all that has that size, which is likely to keep the call valid; higher for a wilder guess.
    rank: int


def _numbers_in(call: Call) -> set[int]:
    numbers: set[int] = set()
    _map_numbers(call, numbers.add)
    return numbers


def _map_numbers(call: Call, change: Callable[[int], object]) -> Call:
    def change_leaf(leaf: Any) -> Any:
        if isinstance(leaf, torch.Size):
            return tuple(map(change, leaf))
        return change(leaf) if type(leaf) is int else leaf

    arguments, keywords = map_leaves(change_leaf, (call.arguments, call.keywords))
    return call.changed(arguments=arguments, keywords=keywords)


def _guesses(shapes: list[tuple[int, ...]], size: int) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    axes = [(place, axis) for place, shape in enumerate(shapes) for axis in range(len(shape)) if shape[axis] == size]
    yield 1, axes
    for place, axis in axes:
        from_end = axis - len(shapes[place])
        yield 2, [other for other in axes if other[1] == axis]
        yield 2, [other for other in axes if other[1] - len(shapes[other[0]]) == from_end]
    yield from ((4, [one]) for one in axes)
    paired = [one for one in axes if one[0] < _MOST_PAIRED_OPERANDS]
    yield from ((6, [one, other]) for one, other in itertools.combinations(paired, 2) if one[0] != other[0])


def axis_groups(call: Call) -> list[AxisGroup]:
    shapes = [operand.shape if operand.is_dense else () for operand in call.operands()]
    numbers = _numbers_in(call)
    groups: dict[object, AxisGroup] = {}
    for size in sorted({size for shape in shapes for size in shape if size}):
        for rank, axes in _guesses(shapes, size):
            # A smaller number is more likely an axis or a mode.
            is_named = size > 2 and size in numbers
            for has_numbers in (True, False) if is_named and rank <= 2 else (False,):
                group = AxisGroup(size, frozenset(axes), has_numbers, rank + (is_named and not has_numbers))
                groups.setdefault((group.axes, has_numbers), group)
    return list(groups.values())


def may_be_indices(operand: Operand) -> bool:
    return bool(operand.dtype in (torch.int64, torch.int32) and operand.values is not None and operand.is_dense
                and operand.values.numel() and operand.values.min() >= 0)


def shapes_after(call: Call, group: AxisGroup, size: int) -> list[tuple[int, ...]]:
    return [tuple(size if (place, axis) in group.axes else old for axis, old in enumerate(operand.shape))
            for place, operand in enumerate(call.operands())]


def _reshaped(operand: Operand, shape: tuple[int, ...]) -> Operand:
    if operand.values is None:
        return operand.changed(shape=shape)
    tiled = operand.values.repeat([math.ceil(new / old) or 1 if old else 1 for new, old in zip(shape, operand.shape)])
    return operand.holding(tiled[tuple(map(slice, shape))])


def resized(call: Call, group: AxisGroup, size: int) -> Call:
    """Values repeat to fill a longer axis, and indices into a shorter one wrap around."""
    shapes = dict(zip(call.operands(), shapes_after(call, group, size)))

    def resize(operand: Operand) -> Operand:
        wraps = 0 < size < group.size and may_be_indices(operand) and size <= operand.values.max() < group.size
        wrapped = operand.holding(operand.values % size) if wraps else operand
        return wrapped if shapes[operand] == operand.shape else _reshaped(wrapped, shapes[operand])

    call = call.map_operands(resize)
    return _map_numbers(call, lambda number: size if number == group.size else number) if group.has_numbers else call
