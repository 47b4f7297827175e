"""Compiles pieces of a graph anew, to learn where it first goes wrong and in which stage."""
from __future__ import annotations

import contextlib
import sys
from typing import Any, Callable, Iterator

from ..wire import events
from . import judging, pieces
from .judging import Results, Wrong
from .pieces import Piece


class CannotCompile(Exception):
    pass


def verdict_on(piece: Piece, compiled: Any, eager: Results | None = None,
               seen: Callable[[events.Sighting], None] = lambda _: None) -> Wrong | None:
    """Raises whatever eager raises."""
    eager = piece.call.run(piece.graph) if eager is None else eager
    try:
        ours = piece.call.run(compiled)
    except sys.modules["torch._dynamo.exc"].TorchDynamoException as error:
        raise CannotCompile(str(error).strip().partition("\n")[0]) from error
    except Exception as error:
        if piece.call.goes_backward:  # It may object only to the gradients that we have made up.
            raise
        return Wrong("the graph", f"raises {type(error).__name__}: " + str(error).strip().partition("\n")[0])
    return judging.judge(ours, eager, piece.call.again(piece.graph), seen)


class Compiler:
    """Compiles a graph as the script's own was."""

    # While it is set, Dynamo's graphs are ours, and are not to be checked.
    is_at_work = False

    def __init__(self, backend: Any, is_dynamic: bool) -> None:
        self._backend, self.is_dynamic = backend, is_dynamic
        self.name = str(getattr(backend, "compiler_name", None) or getattr(backend, "__name__", "your backend"))
        self.options = dict(getattr(backend, "config", None) or {})

    @staticmethod
    @contextlib.contextmanager
    def at_work() -> Iterator[None]:
        Compiler.is_at_work = True
        try:
            yield
        finally:
            Compiler.is_at_work = False

    def compile(self, graph: Any, backend: Any = None) -> Any:
        return sys.modules["torch"].compile(pieces.copy_of(graph), backend=backend or self._backend,
                                            dynamic=self.is_dynamic, fullgraph=True)

    def fault_of(self, piece: Piece | None, backend: Any = None) -> Wrong | None:
        with contextlib.suppress(Exception):  # A piece that does not compile or run shows nothing.
            return piece and verdict_on(piece, self.compile(piece.graph, backend))
        return None

    def stage_of(self, piece: Piece) -> str:
        if self.name == "aot_eager" or (self.name == "inductor" and self.fault_of(piece, "aot_eager")):
            return "AOTAutograd"
        return "Inductor" if self.name == "inductor" else f"the backend `{self.name}`"

    def first_wrong_step(self, piece: Piece) -> tuple[Any, Wrong] | None:
        """The graph is right up to the node before it, and wrong up to this one."""
        steps = pieces.steps_of(piece.graph)
        found = None
        first, end = 0, len(steps)
        while first < end:
            middle = (first + end - 1) // 2
            fault = self.fault_of(pieces.beginning_of(piece, steps[middle]))
            if fault:
                found, end = (steps[middle], fault), middle
            else:
                first = middle + 1
        return found

    def shortest_end(self, piece: Piece) -> tuple[Piece, Wrong] | None:
        """Tries the last node alone, and then twice as many each time."""
        steps, count = pieces.steps_of(piece.graph), 1
        while True:
            end = pieces.end_of(piece, steps[max(0, len(steps) - count)])
            fault = self.fault_of(end)
            if end and fault:
                return end, fault
            if count >= len(steps):
                return None
            count *= 2
