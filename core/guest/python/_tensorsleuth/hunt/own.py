"""The user's own operators: a file whose `calls(dtype)` yields a `functools.partial` for each call."""
from __future__ import annotations

import contextlib
import functools
import importlib.machinery
import importlib.util
import itertools
import keyword
import os
import sys
import traceback
from typing import Any, Iterator

import torch

from . import CannotHunt, describe, heap, seeds
from .calls import Call, Operator, follow, name_of, spell_registered
from .operands import Operand
from .trial import bits_of

_MOST_CALLS = 100_000


def _name_of(function: Any) -> str:
    if spell_registered(function):
        return str(function)
    owner = getattr(function, "__self__", None)
    if isinstance(owner, type) and issubclass(owner, torch.autograd.Function):
        return owner.__name__
    return str(getattr(function, "__name__", type(function).__name__))


class CallsFile:
    def __init__(self, path: str) -> None:
        self._path = path
        self._shown = os.path.basename(path)
        folder, stem = os.path.dirname(path), os.path.splitext(self._shown)[0]
        sys.path.insert(0, folder)
        is_importable = (path.endswith(".py") and stem.isidentifier() and not keyword.iskeyword(stem)
                         and stem not in sys.modules)
        self._name = stem if is_importable else "own_calls"
        self._imports: tuple[str, ...] = ("import sys", f"sys.path.insert(0, {folder!r})")
        self._imports += (f"import {stem}",) if is_importable else (
            "import runpy", "import types", f"{self._name} = types.SimpleNamespace(**runpy.run_path({path!r}))")
        loader = importlib.machinery.SourceFileLoader(self._name, path)
        self._module = sys.modules[self._name] = importlib.util.module_from_spec(
            importlib.machinery.ModuleSpec(self._name, loader, origin=path))
        self._module.__file__ = path
        with self._blamed():
            loader.exec_module(self._module)
        if not callable(getattr(self._module, "calls", None)):
            raise CannotHunt(f"`{self._shown}` defines no function `calls(dtype)`")

    @contextlib.contextmanager
    def _blamed(self, when: str = "") -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self._path]
            place = f" at line {lines[-1]}" if lines else ""
            raise CannotHunt(f"`{self._shown}` failed{place}{when}: {describe(error)}") from error

    def _partials(self, dtype: str) -> list[functools.partial[Any]]:
        with self._blamed(f" for {dtype}"):
            given = self._module.calls(getattr(torch, dtype))
            partials = list(itertools.islice(() if given is None else given, _MOST_CALLS + 1))
        if len(partials) > _MOST_CALLS:
            raise CannotHunt(f"`{self._shown}` yields more than {_MOST_CALLS} calls for {dtype}")
        for partial in partials:
            if not isinstance(partial, functools.partial):
                raise CannotHunt(f"`calls` in `{self._shown}` yields a {type(partial).__name__}; "
                                 "yield `functools.partial(function, arguments...)` for each call")
        return partials

    def _spell(self, function: Any, dtype: str, index: int) -> str:
        name = _name_of(function)
        for global_name, value in vars(self._module).items():
            for path in ("", name, "apply"):
                with contextlib.suppress(Exception):  # Any object may stand there.
                    if (follow(value, path) if path else value) == function:
                        return ".".join(filter(None, (self._name, global_name, path)))
        return spell_registered(function) or f"list({self._name}.calls(torch.{dtype}))[{index}].func"

    def _samples(self, name: str, dtype: str) -> Iterator[Call]:
        """Asks twice, under two fills, to learn which tensors the file hands over unwritten."""
        seed = torch.initial_seed()
        with heap.poisoned(heap.Poison.everywhere(heap.NAN)):
            twins = self._partials(dtype)
        seeds.restart_all(seed)
        for index, (partial, twin) in enumerate(zip(self._partials(dtype), twins)):
            if _name_of(partial.func) != name:
                continue
            call = Call.of(partial.func, partial.args, dict(partial.keywords), self._spell(partial.func, dtype, index))
            others = dict(zip(call.operands(), Call.of(twin.func, twin.args, dict(twin.keywords), "").operands()))
            yield call.map_operands(lambda operand: _unwritten_if_fill(operand, others.get(operand)))

    def operators(self, listed: dict[str, list[str]]) -> list[Operator]:
        """`listed` is what `list_operators` gave."""
        return [Operator(name, name, dtypes, functools.partial(self._samples, name), imports=self._imports)
                for name, dtypes in listed.items()]

    def list_operators(self) -> dict[str, list[str]]:
        """Each operator's dtypes. This runs the user's generator, so it belongs in a process of its own."""
        dtypes = getattr(self._module, "dtypes", [torch.float32])
        if not isinstance(dtypes, (list, tuple, set)) or not all(isinstance(each, torch.dtype) for each in dtypes):
            raise CannotHunt(f"`dtypes` in `{self._shown}` must be a list such as [torch.float32, torch.int64]")
        listed: dict[str, list[str]] = {}
        for dtype in sorted(set(map(name_of, dtypes))):
            seeds.restart_all(0)
            for name in dict.fromkeys(_name_of(partial.func) for partial in self._partials(dtype)):
                listed.setdefault(name, []).append(dtype)
        if not listed:
            raise CannotHunt(f"`calls` in `{self._shown}` yields nothing")
        return listed


def _unwritten_if_fill(operand: Operand, twin: Operand | None) -> Operand:
    if twin is None or not operand.is_dense or bits_of(operand.values) == bits_of(twin.values):
        return operand
    zeros = torch.zeros(operand.shape, dtype=operand.dtype)
    is_all_fill = bits_of(operand.holding(operand.values).values) == bits_of(zeros)
    return operand.unwritten() if is_all_fill else operand
