"""Holds each call of a compiled function against its Python original, from the very same state.

This finds what is wrong before any graph is compiled: a guard that misses a change, or a trace that has frozen a
branch. Both are called in forked copies of the process, so that their side effects are lost.
"""
from __future__ import annotations

import contextlib
import functools
import io
import os
import pickle
import random
import signal
import sys
import warnings
from typing import Any, Callable, TypeVar

from ..process import user_code
from ..watches.dispatch import tensors_in
from ..wire import events
from . import judging, precision, value_flow
from .invocation import has_drawn_since, is_plain, random_state
from .judging import Results

_Value = TypeVar("_Value")

_MOST_FAULTS = 3
# A copy that waits for a lock which another thread held would never end.
_LONGEST_CALL_SECONDS = 600
# After so many calls of one compiled function at one line, only those are checked whose number is a power of two.
_CALLS_ALL_CHECKED = 64
_QUESTIONS = {"is_scripting", "is_tracing", "is_compiling", "is_dynamo_compiling"}

_seen = functools.lru_cache(maxsize=None)(events.compiled_sighting)
_unchecked = functools.lru_cache(maxsize=None)(events.compiled_unchecked)


class _CopyFailed(Exception):
    pass


def _in_a_copy(compute: Callable[[], _Value]) -> _Value:
    torch, state = sys.modules["torch"], random.getstate()
    reading, writing = os.pipe()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        child = os.fork()
    if child == 0:
        try:
            signal.alarm(_LONGEST_CALL_SECONDS)
            random.setstate(state)  # Python has seeded it anew.
            torch.set_num_threads(1)  # libgomp's threads are gone.
            sys.stdout = sys.stderr = io.StringIO()
            with open(writing, "wb") as pipe:
                pickle.dump(compute(), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        sent = pipe.read()
    os.waitpid(child, 0)
    if not sent:
        raise _CopyFailed()
    value: _Value = pickle.loads(sent)
    return value


def _obstacle() -> str:
    torch = sys.modules["torch"]
    if torch.cuda.is_initialized():
        return "a process that uses a GPU cannot be forked"
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        return "a rank of a distributed job cannot be forked"
    return ""


class _Call:
    def __init__(self, arguments: Any, keywords: Any) -> None:
        self._arguments, self._keywords = arguments, keywords

    def tensors(self, function: Any, mode: Any = None) -> Results:
        with mode or contextlib.nullcontext():
            outputs = tensors_in(function(*self._arguments, **self._keywords))
        named = {"the result" if len(outputs) == 1 else f"result {index + 1}": each
                 for index, each in enumerate(outputs)}
        named.update((f"tensor argument {index + 1}, afterwards,", each)
                     for index, each in enumerate(tensors_in(self._arguments, self._keywords)))
        return {name: each for name, each in named.items() if is_plain(each)}

    def results(self, function: Any, mode: Any = None, view: Callable[[Any], Any] = lambda tensor: tensor
                ) -> tuple[Results, bool]:
        """Also whether it drew random numbers."""
        def compute() -> tuple[Results, bool]:
            state = random_state()
            tensors = self.tensors(function, mode)
            return {name: view(each).detach().clone() for name, each in tensors.items()}, has_drawn_since(state)

        return _in_a_copy(compute)


class CallCheck:
    def __init__(self) -> None:
        self._is_inside = self._is_eager = False
        self._counts: dict[events.Place, int] = {}
        self._guilty: set[events.Place] = set()
        self._flow: value_flow.Flow | None = None

    def run_graph_eagerly(self, graph: Any, *_: Any) -> Any:
        def run(*inputs: Any) -> Any:
            if self._flow is None:
                return graph(*inputs)
            self._flow.add_known(inputs)
            with self._flow.mode():
                return graph(*inputs)

        return run

    def wrap(self, compiled: Any, original: Any, compiler: str) -> Any:
        is_traced = getattr(getattr(sys.modules["torch"], "compiler", None), "is_dynamo_compiling", bool)

        @functools.wraps(original)
        def call(*arguments: Any, **keywords: Any) -> Any:
            if is_traced() or self._is_eager:
                return original(*arguments, **keywords)
            if self._is_inside:
                return compiled(*arguments, **keywords)
            self._is_inside = True
            try:
                self._check(_Call(arguments, keywords), compiled, functools.partial(self._eagerly, original), compiler)
                return compiled(*arguments, **keywords)
            finally:
                self._is_inside = False

        return call

    def _eagerly(self, original: Any, /, *arguments: Any, **keywords: Any) -> Any:
        self._is_eager = True
        return original(*arguments, **keywords)

    def _check(self, call: _Call, compiled: Any, original: Any, compiler: str) -> None:
        place = user_code.current_line()
        count = self._counts[place] = self._counts.get(place, 0) + 1
        if place in self._guilty or len(self._guilty) == _MOST_FAULTS:
            return
        if count > _CALLS_ALL_CHECKED and count & count - 1:
            _unchecked(f"a line makes more than {_CALLS_ALL_CHECKED} compiled calls, and only some were checked")
            return
        if _obstacle():
            _unchecked(_obstacle())
            return
        try:
            (eager, draws), (ours, also_draws) = call.results(original), call.results(compiled)
        except _CopyFailed:
            _unchecked("a compiled function or its original failed in a copy of the process")
            return
        if not any("result" in name for name in eager):
            _unchecked("a compiled function returns no tensor")
        again = judging.Eager(lambda widening: call.results(original, widening.mode(), widening.widened)[0],
                              lambda mode: call.results(original, mode)[0])
        wrong = judging.judge(ours, eager, again if precision.is_available() and not draws else None, _seen)
        if wrong and draws and also_draws and compiler != "Dynamo":
            _seen("random")
            _unchecked("TorchScript may have rewritten a random operator")
        elif wrong and _in_a_copy(functools.partial(_asks_whether_compiled, call, original)):
            _unchecked("your code asks whether it is compiled, and may mean to give another result")
        elif wrong:
            self._guilty.add(place)
            report = functools.partial(events.miscompilation, -len(self._guilty), compiler,
                                       f"in the call at {os.path.basename(place[0])}:{place[1]}, {wrong.name} "
                                       f"{wrong.how}", is_users=compiler == "torch.jit.trace")
            report()
            with contextlib.suppress(_CopyFailed):
                known = _in_a_copy(functools.partial(self._values_of, call, compiled, compiler))
                report(*_in_a_copy(functools.partial(_first_step_lacking, known, call, original, wrong.name)))

    def _values_of(self, call: _Call, compiled: Any, compiler: str) -> list[value_flow.Summary]:
        self._flow = value_flow.Flow()
        # Under a dispatch mode, Dynamo would pass over its graphs. They enter the mode themselves.
        call.tensors(compiled, None if compiler == "Dynamo" else self._flow.mode())
        return self._flow.summaries()


def _asks_whether_compiled(call: _Call, original: Any) -> bool:
    asked = []

    def note(frame: Any, event: str, _: Any) -> None:
        if event == "call" and frame.f_code.co_name in _QUESTIONS:
            asked.append(user_code.is_user_file(frame.f_back.f_code.co_filename))

    sys.setprofile(note)
    call.tensors(original)
    return any(asked)


def _first_step_lacking(known: list[value_flow.Summary], call: _Call, original: Any, name: str
                        ) -> tuple[events.Place, str]:
    flow = value_flow.Flow()
    return flow.first_step_lacking(known, call.tensors(original, flow.mode())[name])
