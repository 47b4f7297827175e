"""Lets a watcher stand in for each of torch's operators. Needs TorchDispatchMode, which torch has from 1.13."""
from __future__ import annotations

import functools
import sys
from types import FrameType
from typing import Any, Callable, NamedTuple

from ..capture import library_output
from ..capture.values import is_tensor
from ..process.import_hooks import series_of, when_imported
from ..wire import channel
from . import control_flow


def tensors_in(*values: Any) -> list[Any]:
    tensor, found = sys.modules["torch"].Tensor, []
    for value in values:
        kind = type(value)
        if issubclass(kind, tensor):
            found.append(value)
        elif issubclass(kind, (list, tuple, dict)):
            found += tensors_in(*(value.values() if issubclass(kind, dict) else value))
    return found


def map_tensors(change: Callable[[Any], Any], value: Any) -> Any:
    if is_tensor(value):
        return change(value)
    if isinstance(value, (list, tuple)):
        return [map_tensors(change, item) for item in value]
    return {key: map_tensors(change, item) for key, item in value.items()} if isinstance(value, dict) else value


def magnitudes_of(value: Any) -> Any:
    """Copies, with which an operator gives the scale of its rounding error: a sum's follows its terms."""
    return map_tensors(lambda each: each.abs() if each.is_floating_point() and not each.is_sparse else each.clone(),
                       value)


def in_backward_pass() -> bool:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if frame.f_code.co_name in ("backward", "grad") and frame.f_globals.get("__name__") == "torch.autograd":
            return True
        frame = frame.f_back
    return False


class _Schema(NamedTuple):
    name: str
    is_view: bool
    # The place and the name of each parameter that the operator writes to.
    written: list[tuple[int, str]]


@functools.lru_cache(maxsize=None)
def _schema_of(operator: Any) -> _Schema:
    schema = operator._schema
    aliases = [returned.alias_info for returned in schema.returns]
    return _Schema(schema.name, bool(aliases) and all(alias is not None and not alias.is_write for alias in aliases),
                   [(index, parameter.name) for index, parameter in enumerate(schema.arguments)
                    if parameter.alias_info is not None and parameter.alias_info.is_write])


class Call:
    def __init__(self, operator: Any, arguments: Any, keywords: Any) -> None:
        self.operator, self.arguments, self.keywords = operator, arguments, keywords
        self.name, self.is_view, self._written = _schema_of(operator)

    def __call__(self) -> Any:
        return self.operator(*self.arguments, **self.keywords)

    def changed(self, change: Callable[[Any], Any]) -> Call:
        return Call(self.operator, change(self.arguments), change(self.keywords))

    def inputs(self) -> list[Any]:
        return tensors_in(*self.arguments, *self.keywords.values())

    def written(self) -> list[Any]:
        """The inputs that it changes."""
        return tensors_in([self.arguments[index] if index < len(self.arguments) else self.keywords.get(name)
                           for index, name in self._written])

    def outputs(self, result: Any) -> list[Any]:
        """Some operators change their arguments and return nothing."""
        return self.written() if result is None else tensors_in(result)


def shows_operators(torch: Any) -> bool:
    return series_of(torch) >= (1, 13)


def operator_mode(watcher: Callable[[Call], Any], in_workers: bool = True) -> Any:
    """`watcher` returns the call's result."""
    def dispatch(_: Any, operator: Any, types: Any, arguments: Any = (), keywords: Any = None) -> Any:
        call = Call(operator, arguments, keywords or {})
        # A view computes nothing, and a printer's arithmetic is not the script's.
        if call.is_view or library_output.is_printing() or not (in_workers or channel.in_run_process()):
            return call()
        return watcher(call)

    __import__("torch.utils._python_dispatch")
    # Without the second member, torch 2 spends seconds importing its compiler.
    members = {"__torch_dispatch__": dispatch, "_should_skip_dynamo": classmethod(lambda _: False)}
    return type("OperatorWatch", (sys.modules["torch.utils._python_dispatch"].TorchDispatchMode,), members)()


def intercept(watcher: Callable[[Call], Any], in_workers: bool = False) -> None:
    """For the rest of the run."""
    def install(torch: Any) -> None:
        if shows_operators(torch):
            mode = operator_mode(watcher, in_workers)
            mode.__enter__()
            control_flow.make_way_for(mode, torch)

    when_imported("torch", install)
