"""Confirms a suspect in a fresh process, and finds its cause and the block behind it."""
from __future__ import annotations

import functools
import itertools
import os
from typing import Any, Callable, NamedTuple

import torch

from . import heap, isolation
from .calls import Call
from .operands import is_dense, map_each_once
from .trial import Outcome, Trials, make_inputs

_CAUSES = {"uninitialized": "fresh", "out-of-bounds": "red_zone", "use-after-free": "freed"}
_MOST_BLOCKS = 1 << 20
# Enough to tell two allocations apart, and too few to reach the callers that shrinking changes.
_TELLING_FRAMES = 16


class Diagnosis(NamedTuple):
    # A cause, "crash" or "hang". Empty for a suspect that was not confirmed.
    label: str
    # Why it was not confirmed, or how it crashed.
    detail: str = ""
    # "an argument" or "`out`", if the block is one of those.
    argument: str = ""
    # Or else where the block was allocated, or the crash happened.
    stack: heap.Stack = ()
    line: str = ""

    def same_as(self, other: Diagnosis) -> bool:
        def essence(diagnosis: Diagnosis) -> object:
            frames = [frame for frame in diagnosis.stack if "python" not in os.path.basename(frame[0])]
            return diagnosis.label, diagnosis.detail, diagnosis.argument, frames[:_TELLING_FRAMES]

        return essence(self) == essence(other)


def _argument_holding(call: Call, poison: heap.Poison) -> str:
    """Inputs are not told apart: an operator that reads beyond one of them mostly reads beyond its fellows."""
    with heap.poisoned(poison):
        arguments, keywords, outs, _ = make_inputs(call)
    for name, value in (("`out`", (outs, keywords.get("out"))), ("an argument", (arguments, keywords))):
        tensors: list[Any] = []
        map_each_once(torch.Tensor, tensors.append, value)
        if any(is_dense(tensor) and heap.is_in_lone_block(tensor.data_ptr()) for tensor in tensors):
            return name
    return ""


def _passes_an_extension(stack: heap.Stack) -> bool:
    """Then the line of Python only called the code that allocated, as it may call other code too."""
    names = [os.path.basename(module) for module, _ in stack if module]
    inner = itertools.takewhile(lambda name: not name.startswith(("python", "libpython")), names)
    return not all(name.startswith(("libtorch", "libc10", "libstdc++", "libtensorsleuth")) for name in inner)


def _first_block_that_matters(moves: Callable[[int, int], bool]) -> int | None:
    for first in (0, heap.FIRST_PLAIN_BLOCK):
        if not moves(first, first + _MOST_BLOCKS):
            continue
        count = 16
        while count < _MOST_BLOCKS and not moves(first, first + count):
            count *= 16
        low, high = first, first + count
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if moves(first, middle) else (middle + 1, high)
        return low
    return None


def _diagnose(call: Call, run: Callable[[heap.Poison], Outcome]) -> Diagnosis:
    baseline = run(heap.BASELINE)
    if baseline.death and baseline.death.is_hang:
        return Diagnosis("hang")
    tried = ((poison, run(poison)) for poison in heap.POISONS)
    poison, moved = next((pair for pair in tried if not pair[1].same_as(baseline)), (heap.BASELINE, None))
    if moved is None and baseline.death:
        return Diagnosis("crash", baseline.death.what, stack=heap.stack_of_crash(lambda: run(heap.BASELINE)))
    if moved is None:
        return Diagnosis("", "it did not happen again in a fresh process")

    def moves(poison: heap.Poison) -> bool:
        return not run(poison).same_as(baseline)

    if moves(heap.BASELINE):
        return Diagnosis("", "it differs from itself under equal fills")
    alone = ((cause, heap.Poison(**{field: poison.fresh})) for cause, field in _CAUSES.items())
    cause, poison = next((pair for pair in alone if moves(pair[1])), ("", poison))
    if not cause:
        return Diagnosis("", "no memory factor changes it alone")
    if moved.death and moved.death.is_hang:  # Each step of the search would take the whole time limit.
        return Diagnosis(cause)
    block = _first_block_that_matters(lambda first, last: moves(poison._replace(first_block=first, last_block=last)))
    if block is None:
        return Diagnosis(cause)
    lone = poison._replace(first_block=block, last_block=block)
    line_of_lone_block = heap.follow_lone_block()
    if not moves(lone):
        return Diagnosis(cause)
    stack = heap.stack_of_lone_block()
    line = "" if _passes_an_extension(stack) else line_of_lone_block()
    argument = _argument_holding(call, lone)
    return Diagnosis(cause, argument=argument) if argument else Diagnosis(cause, stack=stack, line=line)


def examine_gently(call: Call, trials: Trials) -> Diagnosis | isolation.Death:
    """All trials in one child, which is quick unless one of them kills it."""
    diagnosis = isolation.isolated(lambda: _diagnose(call, functools.partial(trials.run_limited, call)))
    heap.change(*heap.BASELINE)
    return diagnosis


def examine_in_isolation(call: Call, trials: Trials) -> Diagnosis:
    """A child for each trial."""
    diagnosis = isolation.isolated(lambda: _diagnose(call, functools.partial(trials.run_isolated, call)))
    return Diagnosis("", f"its examination {diagnosis}") if isinstance(diagnosis, isolation.Death) else diagnosis


def examine(call: Call, trials: Trials) -> Diagnosis:
    diagnosis = examine_gently(call, trials)
    if not isinstance(diagnosis, isolation.Death):
        return diagnosis
    return examine_in_isolation(call, trials)
