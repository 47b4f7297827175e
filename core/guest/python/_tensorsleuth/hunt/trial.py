"""Makes one call under one poison, and reduces what came of it to something that compares by bits."""
from __future__ import annotations

from typing import Any, NamedTuple

import torch

from . import describe, heap, isolation, seeds
from .calls import Call, Mode
from .operands import Operand, is_dense, map_each_once
from .results import bits_of, differentiable_in, leaves_of, sources_of_gradients


def _outs_for(result: Any) -> Any:
    if isinstance(result, torch.Tensor):
        return Operand(tuple(result.shape), result.dtype) if is_dense(result) else None
    outs = tuple(map(_outs_for, result)) if isinstance(result, (tuple, list)) else ()
    return outs if outs and all(isinstance(out, Operand) for out in outs) else None


class Outcome(NamedTuple):
    bits: object = None
    # Why it raised, or nothing.
    refusal: str = ""
    wrote_astray: bool = False
    death: isolation.Death | None = None
    has_gradient: bool = False
    # Of a forward call, if asked for: what `Call.with_outs` takes, or None.
    outs: Any = None

    def same_as(self, other: Outcome) -> bool:
        """Messages may quote addresses, and one fault may end in several signals."""
        return (self.bits == other.bits and bool(self.refusal) == bool(other.refusal)
                and self.wrote_astray == other.wrote_astray
                and (self.death and self.death.is_hang) == (other.death and other.death.is_hang))


class Inputs(NamedTuple):
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    outs: Any
    # Each tensor in those, once.
    tensors: list[Any]


def make_inputs(call: Call) -> Inputs:
    tensors = []

    def make(operand: Operand) -> Any:
        tensor = operand.make()
        tensors.append(tensor.requires_grad_() if operand.is_differentiable and call.mode is Mode.BACKWARD else tensor)
        return tensor

    arguments, keywords, outs = map_each_once(Operand, make, (call.arguments, call.keywords, call.outs))
    if call.is_own:
        map_each_once(torch.Generator, lambda generator: generator.manual_seed(0), (arguments, keywords))
    return Inputs(arguments, keywords, outs, tensors)


def _perform(call: Call, wants_outs: bool) -> Outcome:
    arguments, keywords, outs, tensors = make_inputs(call)
    if call.mode is Mode.OUT:
        call.function(*arguments, **keywords, out=outs)
        result = outs
    else:
        result = call.function(*arguments, **keywords)
    compared = [leaf for _, leaf in leaves_of(result)]
    differentiable = list(differentiable_in(result).values()) if call.is_own or call.mode is Mode.BACKWARD else []
    if call.is_own or result is None:  # Nothing says which of its arguments such a function writes.
        compared += tensors
    bits = [bits_of(leaf) for leaf in compared]
    if call.mode is Mode.BACKWARD and differentiable:
        sources = sources_of_gradients(differentiable) if call.is_own else [t for t in tensors if t.requires_grad]
        gradients = [call.gradient_for(is_dense(each)).make(each) for each in differentiable]
        if sources:
            bits += map(bits_of, torch.autograd.grad(differentiable, sources, gradients, allow_unused=True))
    return Outcome(bits, has_gradient=bool(differentiable), outs=_outs_for(result) if wants_outs else None)


class Trials:
    def __init__(self, timeout: float) -> None:
        self.timeout = timeout

    def run(self, call: Call, poison: heap.Poison, wants_outs: bool = False) -> Outcome:
        """The caller limits the time."""
        # Torch's operators draw from no other generator, and the others are slow to seed.
        (seeds.restart_all if call.is_own else seeds.restart_torch)(0)
        heap.change(*poison)
        try:
            outcome = _perform(call, wants_outs)
        except (Exception, SystemExit) as error:
            outcome = Outcome(refusal=describe(error))
        return outcome._replace(wrote_astray=True) if heap.change(*heap.BASELINE) else outcome

    def run_limited(self, call: Call, poison: heap.Poison, wants_outs: bool = False) -> Outcome:
        isolation.limit(self.timeout)
        outcome = self.run(call, poison, wants_outs)
        isolation.limit(0)
        return outcome

    def run_isolated(self, call: Call, poison: heap.Poison, wants_outs: bool = False) -> Outcome:
        outcome = isolation.isolated(lambda: self.run_limited(call, poison, wants_outs))
        if not isinstance(outcome, isolation.Death):
            return outcome
        heap.change(*heap.BASELINE)  # The orders lie in memory that we share with it.
        return Outcome(death=outcome)

    def completed(self, call: Call) -> Call | None:
        """In Mode.OUT, with `out=` to fit its present arguments. None if nothing does."""
        if call.mode is not Mode.OUT:
            return call
        outs = self.run_isolated(call.changed(mode=Mode.FORWARD, outs=None), heap.BASELINE, wants_outs=True).outs
        return outs and call.with_outs(outs)
