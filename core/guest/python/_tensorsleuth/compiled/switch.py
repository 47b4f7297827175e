"""Decides what a compiled function is in this run: itself, its eager original, or one that is checked."""
from __future__ import annotations

import functools
import sys
import traceback
from typing import Any, Callable

from ..process.import_hooks import when_imported
from ..wire import events
from ..wire.conditions import Conditions
from . import torchscript

# These compile for their own ends, as `torch.cond` does in eager code.
_TORCHS_OWN_USERS = ("torch._higher_order_ops", "torch.nn.attention", "torch.export", "torch._export", "torch.onnx")

# Takes Dynamo's graph, a function that compiles it as the script asked, and that backend. Returns what is to run.
GraphHandler = Callable[[Any, Callable[[], Any], Any], Any]
# Takes a compiled function, its original and the compiler's name. Returns what the script is to call.
FunctionHandler = Callable[[Any, Any, str], Any]


def _is_for_torch_itself() -> bool:
    return any(str(frame.f_globals.get("__name__")).startswith(_TORCHS_OWN_USERS)
               for frame, _ in traceback.walk_stack(sys._getframe(1)))


@functools.lru_cache(maxsize=None)
def _report_use() -> None:
    events.use("compiled", 0, "", [])


def _handle_graphs(handle: GraphHandler, _: Any) -> None:
    owner = sys.modules["torch._dynamo.output_graph"].OutputGraph
    call_backend = owner.call_user_compiler

    def call_user_compiler(self: Any, graph: Any, *arguments: Any) -> Any:
        compile_graph = functools.partial(call_backend, self, graph, *arguments)
        if self.export or _is_for_torch_itself():
            return compile_graph()
        _report_use()
        return handle(graph, compile_graph, self.compiler_fn)

    owner.call_user_compiler = call_user_compiler


def _handle_functions(handle: FunctionHandler, torchs_own_too: bool, dynamo: Any) -> None:
    context = dynamo.eval_frame.OptimizeContext
    wrap = context.__call__

    def wrap_function(self: Any, function: Any) -> Any:
        compiled = wrap(self, function)
        # For these, torch comes back here with the function inside.
        if isinstance(function, (sys.modules["torch"].nn.Module, type, staticmethod)):
            return compiled
        if getattr(self, "export", False) or (_is_for_torch_itself() and not torchs_own_too):
            return compiled
        return handle(compiled, function, "Dynamo")

    context.__call__ = wrap_function


def _as_it_is(compiled: Any, *_: Any) -> Any:
    return compiled


def _original(_: Any, function: Any, *__: Any) -> Any:
    return function


def _original_for_a_watch(_: Any, function: Any, *__: Any) -> Any:
    if not _is_for_torch_itself():
        events.compilation_switched_off()
    return function


def _force_eager(_: Any) -> None:
    """For what a library has compiled as the fork server imported it."""
    getattr(getattr(sys.modules["torch"], "compiler", None), "set_stance", str)("force_eager")


def install(conditions: Conditions) -> None:
    check = conditions["compile_check"]
    graphs: GraphHandler = lambda _, compile_graph, __: compile_graph()
    functions: FunctionHandler = _as_it_is
    if conditions["levels"]["compiled"]:
        functions = _original
    elif check == "calls":
        from .call_check import CallCheck

        calls = CallCheck()
        graphs, functions = calls.run_graph_eagerly, calls.wrap
    elif check:
        from .graph_check import GraphChecks

        graphs = GraphChecks(cuts_out=check == "cut-out")
    when_imported("torch._dynamo", functools.partial(_handle_graphs, graphs))
    if conditions["step_watch"] or functions is _original:
        when_imported("torch._dynamo", _force_eager)
    if conditions["step_watch"]:
        # Dynamo compiles nothing under a dispatch mode, and with `fullgraph` takes that for an error.
        when_imported("torch._dynamo", functools.partial(_handle_functions, _original_for_a_watch, True))
    elif functions is not _as_it_is:
        when_imported("torch._dynamo", functools.partial(_handle_functions, functions, False))
    when_imported("torch", functools.partial(torchscript.handle_calls, functions, _report_use))
