"""The quick pass: cell after cell in one child, which is replaced only when a call has harmed it."""
from __future__ import annotations

import ctypes
import gc
import mmap
import time
from multiprocessing.connection import Connection
from typing import Callable, NamedTuple

from . import describe, heap, isolation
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
    _fields_ = [("position", ctypes.c_int64), ("tested", ctypes.c_int64), ("refused", ctypes.c_int64)]


class Suspect(NamedTuple):
    place: Place
    # The process died in this call, or wrote outside a block.
    did_harm: bool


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
        self._first_refusal = ""

    def run(self, start: int) -> None:
        growing_seconds = 0.0
        for index in range(start // len(_MODES), len(self._cell.variations)):
            variation, began = self._cell.variations[index], time.process_time()
            if not variation.grows_to or growing_seconds < _MOST_GROWING_SECONDS:
                self._try_variation(variation, index * len(_MODES), start)
            growing_seconds += time.process_time() - began if variation.grows_to else 0
        isolation.limit(0)
        all_refused = self._first_refusal and not self._tally.tested
        refusal = f"every call was refused, the first with {self._first_refusal}" if all_refused else ""
        self._connection.send(_Finished(self._cell.problem or refusal))

    def _try_variation(self, variation: Variation, position: int, start: int) -> None:
        self._enter(position)
        try:
            call = variation.build()
        except Exception as error:  # A dtype that cannot be repeated or copied.
            return self._refuse(describe(error))
        takes_out = self._cell.operator.takes_out and "out" not in call.keywords and variation.only is not Mode.BACKWARD
        forward = self._trials.run(call, heap.BASELINE, wants_outs=takes_out)
        # The other modes would only repeat the forward call's refusal or fault.
        if forward.refusal:
            return self._refuse(forward.refusal)
        if position >= start and not variation.only and not self._is_quiet(call, forward):
            return
        if position + _MODES.index(Mode.OUT) >= start and forward.outs:
            self._try_mode(call.with_outs(forward.outs), position)
        if variation.only is not Mode.OUT and any(operand.is_differentiable for operand in call.operands()):
            self._try_mode(call.changed(mode=Mode.BACKWARD), position)

    def _enter(self, position: int) -> None:
        self._tally.position = position
        isolation.limit(self._trials.timeout * (1 + len(heap.POISONS)))

    def _refuse(self, reason: str) -> None:
        self._tally.refused += 1
        self._first_refusal = self._first_refusal or reason

    def _try_mode(self, call: Call, position: int) -> None:
        self._enter(position + _MODES.index(call.mode))
        baseline = self._trials.run(call, heap.BASELINE)
        if baseline.refusal:
            self._refuse(baseline.refusal)
        else:
            self._is_quiet(call, baseline)

    def _is_quiet(self, call: Call, baseline: Outcome) -> bool:
        outcomes = (self._trials.run(call, poison) for poison in heap.POISONS)
        moved = next((outcome for outcome in outcomes if not outcome.same_as(baseline)), None)
        if moved is not None and moved.wrote_astray:
            raise SystemExit  # It may have written further than a red zone reaches.
        self._tally.tested += 1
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
        tally.tested = tally.refused = start = 0
        suspects: list[Suspect] = []
        while True:
            is_new = self._child is None
            child, self._child = self._child or isolation.Child(self._serve), None
            tally.position = _LISTING
            child.send((operator, dtype, start))
            while isinstance(message := child.receive(), Suspect):
                suspects.append(message)
            if isinstance(message, _Finished):
                self._child = child
                return Sweep(tally.tested, tally.refused, suspects, message.problem)
            if tally.position == _LISTING:
                if is_new:
                    return Sweep(tally.tested, tally.refused, suspects, f"making its samples {message}")
                continue  # An earlier call may have left the heap corrupt.
            place = _place_at(tally.position)
            tally.tested += 1
            suspects.append(Suspect(place, did_harm=True))
            start = tally.position + (len(_MODES) if place.mode is Mode.FORWARD else 1)
