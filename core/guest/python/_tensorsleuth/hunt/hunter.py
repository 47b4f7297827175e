"""Obeys the inspector's orders. This process runs no operator itself, so each of its children starts fresh."""
from __future__ import annotations

import collections
import ctypes
import gc
import importlib
import resource
import signal
import sys
import warnings
from typing import Any, Callable, Dict, Iterator

import torch

from ..hosting import extensions
from ..pins import allocators, entropy, threads
from ..process.import_hooks import when_imported
from . import CannotHunt, describe, heap, isolation, literals, own
from .calls import Call, Mode, Operator
from .cell import Cell, Place
from .examine import Diagnosis, examine, examine_gently, examine_in_isolation
from .script import write_script
from .shrink import shrink
from .sweep import Suspect, Sweeper
from .trial import Trials

Answer = Dict[str, Any]

# In a cell, for each mode and edge case. A call that does harm takes a fork for each of some twenty trials.
_EXAMINED_OF_A_KIND = 50
_HARMFUL_EXAMINED_OF_A_KIND = 3
_MOST_NEW_BYTES = 4 << 30


def _limit_memory() -> None:
    """An edge case may ask for more than the machine has, and each byte would be filled."""
    with open("/proc/self/statm") as file:
        wanted = int(file.read().split()[5]) * resource.getpagesize() + _MOST_NEW_BYTES
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or wanted < soft:
        resource.setrlimit(resource.RLIMIT_DATA, (wanted, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _check_canaries() -> None:
    with heap.poisoned(heap.Poison.everywhere(heap.LARGE)):
        torch.ones(24, dtype=torch.uint8)  # A cache would hand this block back.
        canary = torch.empty(24, dtype=torch.uint8)
    if ctypes.string_at(canary.data_ptr(), 24) != bytes([heap.LARGE]) * 24:
        raise CannotHunt("this torch does not take its tensors from malloc, so no fill would reach them")
    try:
        torch.ones(1, requires_grad=True).sum().backward()
    except RuntimeError as error:
        raise CannotHunt("no backward pass can run after a fork, as when the calls file runs one as it is imported: "
                         + describe(error)) from error


def _shipped() -> Any:
    try:
        return importlib.import_module(".shipped", __package__)
    except Exception as error:
        raise CannotHunt(f"the samples of torch {torch.__version__} cannot be imported: {describe(error)}") from error


def _answer_of_child(doing: str, work: Callable[[], Answer]) -> Answer:
    try:
        answer = isolation.isolated(work)
    except isolation.Failure as failure:
        return {"problem": f"{doing} failed with {failure}"}
    return {"problem": f"{doing} {answer}"} if isinstance(answer, isolation.Death) else answer


class Hunter:
    def __init__(self, workspace: str, calls_file: str, seed: int, adds_edges: bool, timeout: float) -> None:
        sys.dont_write_bytecode = True
        threads.pin(1)
        entropy.pin(0, None, restartable=True)
        when_imported("numpy", allocators.bypass_numpy_cache)
        when_imported("torch.utils.cpp_extension", lambda module: extensions.share_builds(module, workspace))
        operators, self._sources = own.load(calls_file) if calls_file else (_shipped().operators(), "")
        self._operators: dict[str, Operator] = {operator.name: operator for operator in operators}
        self._seed = seed
        self._adds_edges = adds_edges
        self._trials = Trials(timeout)
        self._sweeper = Sweeper(self._cell, self._trials)
        warnings.simplefilter("ignore")
        for fault in (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT):
            signal.signal(fault, signal.SIG_DFL)  # Torch's tests catch these, and end with another.
        _limit_memory()
        gc.freeze()

    def _cell(self, operator: str, dtype: str) -> Cell:
        return Cell(self._operators[operator], dtype, self._seed, self._adds_edges, self._trials.timeout)

    def catalog(self) -> Answer:
        isolation.or_give_up("a trial of the allocator", _check_canaries)
        return {"torch": str(torch.__version__), "sources": self._sources,
                "operators": [{"name": each.name, "family": each.family, "dtypes": each.dtypes,
                               "left_out": each.left_out} for each in self._operators.values()]}

    def sweep(self, operator: str, dtype: str) -> Answer:
        answer: Answer = {"tested": 0, "refused": 0, "suspects": 0, "examined": []}
        try:
            found = self._sweeper.sweep(operator, dtype)
        except isolation.Failure as failure:
            return {**answer, "problem": f"the hunt itself failed with {failure}"}
        answer.update(tested=found.tested, refused=found.refused, suspects=len(found.suspects), problem=found.problem)
        if found.suspects:
            answer.update(_answer_of_child("examining its suspects", lambda: {
                "examined": list(self._examine(self._cell(operator, dtype), found.suspects))}))
        return answer

    def _examine(self, cell: Cell, suspects: list[Suspect]) -> Iterator[Answer]:
        counts: collections.Counter[object] = collections.Counter()
        for suspect in suspects:
            edge = cell.variations[suspect.place.variation].edge
            kind = (suspect.place.mode, edge, suspect.did_harm)
            counts[kind] += 1
            if counts[kind] <= (_HARMFUL_EXAMINED_OF_A_KIND if suspect.did_harm else _EXAMINED_OF_A_KIND):
                call, diagnosis = self._confirm(cell, suspect)
                yield {"variation": suspect.place.variation, "mode": call.mode.value, "edge": edge,
                       "did_harm": suspect.did_harm, "arguments": _outline(call), **diagnosis._asdict()}

    def _confirm(self, cell: Cell, suspect: Suspect) -> tuple[Call, Diagnosis]:
        call = cell.call_at(suspect.place)
        complete = self._trials.completed(call)
        if complete is None:
            return call, Diagnosis("", "its forward call failed in a fresh process")
        return complete, (examine_in_isolation if suspect.did_harm else examine)(complete, self._trials)

    def write(self, operator: str, dtype: str, variation: int, mode: str, did_harm: bool) -> Answer:
        suspect = Suspect(Place(variation, Mode(mode)), did_harm)
        return _answer_of_child("shrinking it", lambda: self._write(self._cell(operator, dtype), suspect))

    def _write(self, cell: Cell, suspect: Suspect) -> Answer:
        call, diagnosis = self._confirm(cell, suspect)
        if not diagnosis.label:
            return {"problem": diagnosis.detail}
        is_hang = diagnosis.label == "hang"

        def still_fails(candidate: Call) -> Call | None:
            complete = self._trials.completed(candidate)
            if complete is None:
                return None
            other = (examine_in_isolation if suspect.did_harm else examine_gently)(complete, self._trials)
            return complete if isinstance(other, Diagnosis) and other.same_as(diagnosis) else None

        guesses = [call] if call.spelling else map(still_fails, _unwrapped(cell.operator, call))
        public = next((guess for guess in guesses if guess), None)
        if public is None:
            return {"problem": "only a wrapper in torch's tests shows it, and no public function of that name"}
        is_mismatched = cell.variations[suspect.place.variation].rank > 1
        may_mismatch = is_mismatched or (diagnosis.label == "uninitialized" and not call.is_own)
        smallest = public if is_hang else shrink(public, still_fails, may_mismatch)
        try:
            script = write_script(cell.operator, smallest, self._trials.timeout, may_call=not is_hang)
        except literals.Unwritable as error:
            return {"problem": str(error)}
        return {"script": script, "arguments": _outline(smallest)}


def _outline(call: Call) -> str:
    return literals.outline(call.arguments, {**call.keywords, "out": call.outs} if call.outs else call.keywords)


def _unwrapped(operator: Operator, call: Call) -> Iterator[Call]:
    """Guesses at what a wrapper calls. Most only seed a generator, swap two arguments, or give one a name."""
    arguments = call.arguments
    for spelling, function in _shipped().public_functions(operator.family):
        for guess in (arguments, (*arguments[1:2], *arguments[:1], *arguments[2:]), arguments[:-1]):
            yield call.changed(function=function, spelling=spelling, arguments=guess)
