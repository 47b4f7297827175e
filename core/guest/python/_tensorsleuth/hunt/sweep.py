"""The quick pass: cell after cell in one child, which is replaced only when a call has harmed it."""
from __future__ import annotations

import ctypes
import gc
import mmap
import time
from multiprocessing.connection import Connection
from typing import Callable, NamedTuple

from . import heap, isolation
from .calls import Call, Mode
from .cell import Cell, Place
from .edges import Variation
from .trial import Outcome, Trials

_MODES = list(Mode)
_LISTING = -1
# In a cell, for edge cases that are larger than their samples. Some operators take a power of the size.
_MOST_GROWING_SECONDS = 0.5


class _Tally(ctypes.Structure):
    """Lies in shared memory, so that it outlasts the child."""
    _fields_ = [("position", ctypes.c_int64), ("tested", ctypes.c_int64), ("refused", ctypes.c_int64),
                ("tested_samples", ctypes.c_int64 * len(_MODES))]

    def count_test(self, is_sample: bool) -> None:
        self.tested += 1
        self.tested_samples[self.position % len(_MODES)] += is_sample


class Suspect(NamedTuple):
    place: Place
    # The process died in this call, or wrote outside a block.
    did_harm: bool


class _RefusedSample(NamedTuple):
    mode: Mode
    reason: str
    is_own: bool


class _Finished(NamedTuple):
    problem: str


class Sweep(NamedTuple):
    tested: int
    refused: int
    suspects: list[Suspect]
    problem: str


def _place_at(position: int) -> Place:
    return Place(position // len(_MODES), _MODES[position % len(_MODES)])


class _Pass:
    """The child's side."""

    def __init__(self, cell: Cell, trials: Trials, tally: _Tally, connection: Connection) -> None:
        self._cell = cell
        self._trials = trials
        self._tally = tally
        self._connection = connection

    def run(self, start: int) -> None:
        growing_seconds = 0.0
        for index in range(start // len(_MODES), len(self._cell.variations)):
            variation, began = self._cell.variations[index], time.process_time()
            if not variation.grows_to or growing_seconds < _MOST_GROWING_SECONDS:
                self._try_variation(variation, index * len(_MODES), start)
            growing_seconds += time.process_time() - began if variation.grows_to else 0
        isolation.limit(0)
        self._connection.send(_Finished(self._cell.problem))

    def _try_variation(self, variation: Variation, position: int, start: int) -> None:
        self._enter(position)
        try:
            call = variation.build()
        except Exception:  # A dtype that cannot be repeated or copied.
            self._tally.refused += 1
            return
        takes_out = self._cell.operator.takes_out and "out" not in call.keywords and variation.only is not Mode.BACKWARD
        forward = self._trials.run(call, heap.BASELINE, wants_outs=takes_out)
        # The other modes would only repeat the forward call's refusal or fault.
        if (position >= start and not variation.only and not self._passes(call, variation, forward)) or forward.refusal:
            return
        if position + _MODES.index(Mode.OUT) >= start and forward.outs:
            self._try_mode(call.with_outs(forward.outs), variation, position)
        if variation.only is not Mode.OUT and (
                forward.has_gradient or any(operand.is_differentiable for operand in call.operands())):
            self._try_mode(call.changed(mode=Mode.BACKWARD), variation, position)

    def _enter(self, position: int) -> None:
        self._tally.position = position
        isolation.limit(self._trials.timeout * (1 + len(heap.POISONS)))

    def _try_mode(self, call: Call, variation: Variation, position: int) -> None:
        self._enter(position + _MODES.index(call.mode))
        baseline = self._trials.run(call, heap.BASELINE)
        if call.mode is Mode.OUT or baseline.has_gradient or baseline.refusal:
            self._passes(call, variation, baseline)

    def _passes(self, call: Call, variation: Variation, baseline: Outcome) -> bool:
        """A refusal is tried under poison too: zeros may be its cause, and harm may come before it."""
        outcomes = (self._trials.run(call, poison) for poison in heap.POISONS)
        moved = next((outcome for outcome in outcomes if not outcome.same_as(baseline)), None)
        if moved is not None and moved.wrote_astray:
            raise SystemExit  # It may have written further than a red zone reaches.
        if moved is None and baseline.refusal:
            self._tally.refused += 1
            if not variation.edge:
                self._connection.send(_RefusedSample(call.mode, baseline.refusal, call.is_own))
            return False
        self._tally.count_test(is_sample=not variation.edge)
        if moved is not None:
            self._connection.send(Suspect(_place_at(self._tally.position), did_harm=False))
        return moved is None


class Sweeper:
    def __init__(self, list_cell: Callable[[str, str], Cell], trials: Trials) -> None:
        self._list_cell = list_cell
        self._trials = trials
        self._tally = _Tally.from_buffer(mmap.mmap(-1, ctypes.sizeof(_Tally)))
        self._child: isolation.Child | None = None

    def _serve(self, connection: Connection) -> None:
        gc.disable()  # A collection would free one call's blocks in another's trial.
        try:
            while True:
                operator, dtype, start = connection.recv()
                _Pass(self._list_cell(operator, dtype), self._trials, self._tally, connection).run(start)
                gc.collect()
                gc.freeze()
        except SystemExit:
            return

    def sweep(self, operator: str, dtype: str) -> Sweep:
        tally = self._tally
        ctypes.memset(ctypes.addressof(tally), 0, ctypes.sizeof(tally))
        start = 0
        suspects: list[Suspect] = []
        refusals: list[_RefusedSample] = []
        while True:
            is_new = self._child is None
            child, self._child = self._child or isolation.Child(self._serve), None
            tally.position = _LISTING
            child.send((operator, dtype, start))
            while isinstance(message := child.receive(), (Suspect, _RefusedSample)):
                if isinstance(message, Suspect):
                    suspects.append(message)
                else:
                    refusals.append(message)
            if isinstance(message, _Finished):
                self._child = child
                return Sweep(tally.tested, tally.refused, suspects, message.problem or self._gap_from(refusals))
            if tally.position == _LISTING:
                if is_new:
                    return Sweep(tally.tested, tally.refused, suspects, f"making its samples {message}")
                continue  # An earlier call may have left the heap corrupt.
            place = _place_at(tally.position)
            tally.count_test(is_sample=False)
            suspects.append(Suspect(place, did_harm=True))
            start = tally.position + (len(_MODES) if place.mode is Mode.FORWARD else 1)

    def _gap_from(self, refusals: list[_RefusedSample]) -> str:
        """The user means each sample to run. Among torch's, some are known to lack a derivative or an `out=`."""
        for mode, reason, is_own in refusals:
            has_others = self._tally.tested_samples[_MODES.index(mode)] > 0
            if is_own or not has_others:
                return f"{'a' if has_others else 'every'} sample's {mode.value} call raised {reason}"
        return ""
