"""Makes one call under one poison, and reduces what came of it to something that compares by bits."""
from __future__ import annotations

from typing import Any, NamedTuple

import torch

from .. import raw_bytes
from ..values import Reader, is_array
from . import describe, heap, isolation, seeds
from .calls import GRADIENTS, Call, Mode
from .operands import Layout, Operand, is_dense, map_each_once

_hashing = Reader(None)


def bits_of(value: Any) -> object:
    if isinstance(value, torch.Tensor) or is_array(value):
        return raw_bytes.read(value) or _hashing.describe(value)
    if isinstance(value, (tuple, list)):
        return [bits_of(item) for item in value]
    return bits_of(list(value.items())) if isinstance(value, dict) else repr(value)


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
    # Of a forward call, if asked for: what `Call.with_outs` takes, or None.
    outs: Any = None

    def same_as(self, other: Outcome) -> bool:
        """Messages may quote addresses, and one fault may end in several signals."""
        return (self.bits == other.bits and bool(self.refusal) == bool(other.refusal)
                and self.wrote_astray == other.wrote_astray
                and (self.death and self.death.is_hang) == (other.death and other.death.is_hang))


def make_inputs(call: Call) -> tuple[Any, Any, Any, list[Any]]:
    """The arguments, the keywords, `out=`, and the tensors to differentiate by."""
    leaves = []

    def make(operand: Operand) -> Any:
        tensor = operand.make()
        if operand.is_differentiable and call.mode is Mode.BACKWARD:
            leaves.append(tensor.requires_grad_())
        return tensor

    arguments, keywords, outs = map_each_once(Operand, make, (call.arguments, call.keywords, call.outs))
    return arguments, keywords, outs, leaves


def _results_of(call: Call) -> Any:
    arguments, keywords, outs, leaves = make_inputs(call)
    if call.mode is Mode.OUT:
        call.function(*arguments, **keywords, out=outs)
        return outs
    result = call.function(*arguments, **keywords)
    if call.mode is Mode.FORWARD:
        return (arguments, keywords) if result is None else result
    results = result if isinstance(result, (tuple, list)) else (result,)
    results = [each for each in results if getattr(each, "requires_grad", False)]
    if not results:
        raise RuntimeError("no result has a gradient")
    gradient = GRADIENTS[call.result_layout or Layout.CONTIGUOUS]
    return torch.autograd.grad(results, leaves, [gradient.make(each) for each in results], allow_unused=True)


class Trials:
    def __init__(self, timeout: float, runs_users_code: bool) -> None:
        self.timeout = timeout
        # Torch's operators draw from no other generator, and the others are slow to seed.
        self._restart = seeds.restart_all if runs_users_code else seeds.restart_torch

    def run(self, call: Call, poison: heap.Poison, wants_outs: bool = False) -> Outcome:
        """The caller limits the time."""
        self._restart(0)
        bits, refusal, outs = None, "", None
        heap.change(*poison)
        try:
            results = _results_of(call)
            bits = bits_of(results)
            outs = _outs_for(results) if wants_outs else None
            del results  # Red zones are checked as their blocks are freed.
        except (Exception, SystemExit) as error:
            refusal = describe(error)
        return Outcome(bits, refusal, heap.change(*heap.BASELINE) > 0, None, outs)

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
