"""Makes a confirmed call as small and plain as it can be, while its cause and its origin stay the same."""
from __future__ import annotations

import contextlib
import functools
import time
from typing import Any, Callable, Iterator

import torch

from . import resizing
from .calls import Call, Mode
from .operands import Layout, Operand, counting

_MOST_SECONDS = 20.0
_MOST_VALUES_TO_ROUND = 4096

Step = Callable[[], Call]


def _fewer_arguments(call: Call) -> Iterator[Step]:
    if call.result_layout is not Layout.CONTIGUOUS:
        yield functools.partial(call.changed, result_layout=Layout.CONTIGUOUS)
    if call.is_own:  # Without an argument, it may be meant to do what is a fault with it.
        return
    for key in call.keywords:
        rest = {name: value for name, value in call.keywords.items() if name != key}
        yield functools.partial(call.changed, keywords=rest)
    if len(call.arguments) > 1:
        yield functools.partial(call.changed, arguments=call.arguments[:-1])
    for place, argument in enumerate(call.arguments):
        if type(argument) in (list, tuple) and len(argument) > 1 and isinstance(argument[0], Operand):
            for shorter in (argument[:-1], argument[1:]):
                arguments = (*call.arguments[:place], shorter, *call.arguments[place + 1:])
                yield functools.partial(call.changed, arguments=arguments)


def _replacing(call: Call, old: Operand, make_new: Callable[[Operand], Operand]) -> Step:
    return lambda: call.replacing(old, make_new(old))


def _plainer_layouts(call: Call) -> Iterator[Step]:
    for operand in call.operands():
        if operand.layout is not Layout.CONTIGUOUS:
            others = (Layout.TRANSPOSED, Layout.CHANNELS_LAST) if operand.layout is Layout.AS_GIVEN else ()
            for layout in (Layout.CONTIGUOUS, *others):
                if operand.laid_out(layout) is not operand:
                    yield _replacing(call, operand, functools.partial(Operand.laid_out, layout=layout))
        if operand.is_differentiable and call.mode is Mode.BACKWARD:
            yield _replacing(call, operand, lambda old: old.changed(is_differentiable=False))


def _without_first_axis(operand: Operand, chosen: list[Operand]) -> Operand:
    if operand not in chosen:
        return operand
    if operand.values is None:
        return operand.changed(shape=operand.shape[1:])
    return operand.holding(operand.values[0])


def _is_a_number_each(value: Any, count: int) -> bool:
    return type(value) in (list, tuple) and len(value) == count and all(type(item) is int for item in value)


def _resized_with_lists(call: Call, group: resizing.AxisGroup, size: int) -> Call:
    """For lists with a number for each index of the axis, such as the lengths of a batch's sequences."""
    call = resizing.resized(call, group, size)
    return call.changed(arguments=tuple(
        [min(number, size) for number in value[:size]] if _is_a_number_each(value, group.size) else value
        for value in call.arguments))


def _smaller_shapes(call: Call, may_mismatch: bool) -> Iterator[Step]:
    """Never down to zero, where other bugs live."""
    for group in sorted(resizing.axis_groups(call), key=lambda group: (group.rank, -group.size)):
        for size in sorted({1, 2, group.size // 2, group.size - 1}):
            if 0 < size < group.size and (may_mismatch or group.rank == 1):
                yield functools.partial(resizing.resized, call, group, size)
                if group.size == 2 and may_mismatch:  # Edge cases leave that number alone, as it may be a mode.
                    yield functools.partial(resizing.resized, call, group._replace(has_numbers=True), size)
                if group.rank == 1 and any(_is_a_number_each(value, group.size) for value in call.arguments):
                    yield functools.partial(_resized_with_lists, call, group, size)
    batched = [operand for operand in call.operands() if operand.is_dense and operand.shape[:1] == (1,)
               and len(operand.shape) > 1]
    most_axes = max((len(operand.shape) for operand in batched), default=0)
    for chosen in (batched, [operand for operand in batched if len(operand.shape) == most_axes]) if batched else ():
        yield functools.partial(call.map_operands, functools.partial(_without_first_axis, chosen=chosen))


def _rounded(operand: Operand, scale: int) -> Operand:
    return operand.holding((operand.values.double() * scale).round() / scale)


def _plainer_values(call: Call, place: int) -> Iterator[Step]:
    """The plainest first."""
    operand = call.operands()[place]
    if operand.values is None or not operand.is_dense or not operand.values.numel():
        return
    # Other values might not fit where these are indices.
    if operand.dtype not in (torch.int64, torch.int32) or not (place or resizing.may_be_indices(operand)):
        yield _replacing(call, operand, lambda old: old.holding(torch.ones(old.shape)))
        yield _replacing(call, operand, lambda old: old.holding(counting(old.shape, old.dtype)))
    if operand.dtype.is_floating_point and operand.values.numel() <= _MOST_VALUES_TO_ROUND:
        for scale in (1, 10):
            yield _replacing(call, operand, functools.partial(_rounded, scale=scale))


def shrink(call: Call, still_fails: Callable[[Call], Call | None], may_mismatch: bool) -> Call:
    """`still_fails` returns its call, with `out=` if it needs one; or None.

    Unless `may_mismatch`, equal sizes stay equal. A kernel that lacks a check would fail on mismatched arguments
    as it does under the fault in hand, and the script would show that lesser fault.
    """
    started = time.monotonic()

    def first_that_fails(steps: Iterator[Step]) -> Call | None:
        for step in steps:
            if time.monotonic() - started > _MOST_SECONDS:
                break
            with contextlib.suppress(RuntimeError, TypeError):  # A dtype that lacks what the step needs.
                if smaller := still_fails(step()):
                    return smaller
        return None

    kinds: list[Callable[[Call], Iterator[Step]]] = [
        _fewer_arguments, _plainer_layouts, functools.partial(_smaller_shapes, may_mismatch=may_mismatch)]
    has_shrunk = True
    while has_shrunk:
        has_shrunk = False
        for steps_of in kinds:
            while smaller := first_that_fails(steps_of(call)):
                call, has_shrunk = smaller, True
    started = time.monotonic()
    for place in range(len(call.operands())):
        call = first_that_fails(_plainer_values(call, place)) or call
    return call
