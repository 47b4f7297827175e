"""Knows where a run is: at which line of the user's and of a library, in which module, phase and iteration."""
from __future__ import annotations

import functools
import sys
import threading
import weakref
from types import CodeType, FrameType
from typing import Any, Callable, NamedTuple, Tuple

from ..process import native, user_code

_USER, _LIBRARY, _OPTIMIZER, _OTHER = range(4)


class Place(NamedTuple):
    file: str = ""
    line: int = 0
    # The innermost frame of a library other than torch: its function, file and line.
    library: Tuple[str, str, int] = ("", "", 0)
    module: str = ""
    phase: str = "forward"
    # In the backward pass: the forward operator whose gradient is being computed.
    gradient_of: str = ""


class _Thread(threading.local):
    module = ""
    # While a backward pass runs: the user's frame that started it.
    caller: FrameType | None = None
    # While a node of it runs: the place and the step of its forward operator.
    recorded: tuple[Place, int] | None = None
    # The last forward operator's output, whose node is made only after we have seen it.
    unlinked: tuple[Any, Place, int] | None = None


def _role_of(code: CodeType) -> int:
    path = code.co_filename
    if user_code.is_user_file(path):
        return _USER
    if "/torch/" in path:
        return _OPTIMIZER if "/torch/optim/" in path else _OTHER
    return _LIBRARY if "-packages/" in path else _OTHER


class Whereabouts:
    def __init__(self) -> None:
        # How many backward passes were over when the present forward pass began.
        self.iteration = 0
        self._has_trained = False
        self._thread = _Thread()
        self._roles: dict[str, int] = {}
        self._paths: dict[int, tuple[weakref.ref[Any], str]] = {}

    def here(self) -> tuple[Place, int, FrameType | None]:
        """With the forward step, if there is one, and the user's innermost frame."""
        library, phase, thread = ("", "", 0), "forward", self._thread
        frame: FrameType | None = sys._getframe(1)
        while frame is not None:
            code = frame.f_code
            role = self._roles.get(code.co_filename)
            if role is None:
                role = self._roles[code.co_filename] = _role_of(code)
            if role == _USER:
                break
            if role == _OPTIMIZER:
                phase = "optimizer"
            elif role == _LIBRARY and not library[2]:
                library = (code.co_name, code.co_filename, frame.f_lineno or 0)
            frame = frame.f_back
        if thread.recorded and frame is thread.caller:
            return (*thread.recorded, None)
        file, line = (frame.f_code.co_filename, frame.f_lineno or 0) if frame else ("", 0)
        return Place(file, line, library, thread.module, "backward" if thread.caller else phase), 0, frame

    def begin_differentiable(self) -> None:
        if self._has_trained and not self._thread.caller:
            self._has_trained, self.iteration = False, self.iteration + 1

    def record_for_backward(self, output: Any, operator: str, place: Place, step: int) -> None:
        self._thread.unlinked = output, place._replace(phase="backward", gradient_of=operator), step

    def link_last_output(self) -> None:
        if not self._thread.unlinked:
            return
        (output, place, step), self._thread.unlinked = self._thread.unlinked, None
        try:
            if (node := output.grad_fn) is not None:
                node.register_prehook(functools.partial(self._enter_node, (place, step)))
                node.register_hook(functools.partial(self._enter_node, None))
        except (RuntimeError, AttributeError):  # A view whose base has changed since.
            pass

    def _enter_node(self, recorded: tuple[Place, int] | None, *_: object) -> None:
        self._thread.recorded = recorded

    def follow(self, torch: Any) -> None:
        call_module = torch.nn.Module.__call__

        def call_by_path(module: Any, /, *arguments: Any, **keywords: Any) -> Any:
            outer = self._thread.module
            known = self._paths.get(id(module))
            self._thread.module = known[1] if known and known[0]() is module else self._name(module, outer)
            try:
                return call_module(module, *arguments, **keywords)
            finally:
                self._thread.module = outer

        torch.nn.Module.__call__ = call_by_path
        torch.autograd.backward = self._as_backward_pass(torch.autograd.backward, ends_iteration=True)
        torch.autograd.grad = self._as_backward_pass(torch.autograd.grad, ends_iteration=False)

    def _as_backward_pass(self, function: Callable[..., Any], ends_iteration: bool) -> Callable[..., Any]:
        @functools.wraps(function)
        def backward_pass(*arguments: Any, **keywords: Any) -> Any:
            self.link_last_output()
            thread = self._thread
            outer = thread.caller, thread.recorded
            thread.caller, thread.recorded = user_code.innermost_frame(), None
            try:
                return function(*arguments, **keywords)
            finally:
                thread.caller, thread.recorded = outer
                self._has_trained |= ends_iteration

        return backward_pass

    def _name(self, module: Any, outer: str) -> str:
        """Names all the modules in it too. The outermost goes by the user's variable."""
        with native.heap_paused():
            frame = user_code.innermost_frame()
            variables = (*frame.f_globals.items(), *frame.f_locals.items()) if frame else ()
            name = next((name for name, value in variables if value is module), type(module).__name__)
            for path, each in module.named_modules(prefix=f"{outer}.{name}" if outer else name):
                self._paths[id(each)] = weakref.ref(each), path
            return self._paths[id(module)][1]
