"""The user's own operators: a file whose `calls(dtype)` yields a `functools.partial` for each call."""
from __future__ import annotations

import collections
import contextlib
import functools
import hashlib
import importlib.machinery
import importlib.util
import itertools
import keyword
import os
import re
import sys
import traceback
from typing import Any, Iterator

import torch

from ..process import user_code
from . import CannotHunt, describe, heap, isolation, seeds
from .calls import Call, Operator, follow, name_of, spell_registered
from .operands import Operand
from .results import bits_of

_MOST_CALLS = 100_000
_LOADING_SECONDS = 600
_NAMES_IN_SCRIPTS = re.compile(r"[a-z]|(x|out)\d*|result|nodes?")
_POISON = heap.Poison.everywhere(heap.NAN)


class _CallsFile:
    def __init__(self, path: str) -> None:
        self._path = path
        self._shown = os.path.basename(path)
        folder, file = os.path.split(os.path.realpath(path))
        stem = os.path.splitext(file)[0]
        sys.path.insert(0, folder)
        is_importable = (file.endswith(".py") and stem.isidentifier() and not keyword.iskeyword(stem)
                         and stem not in sys.modules and not _NAMES_IN_SCRIPTS.fullmatch(stem))
        self._name = stem if is_importable else "own_calls"
        self.imports: tuple[str, ...] = ("import sys", f"sys.path.insert(0, {folder!r})")
        self.imports += (f"import {stem}",) if is_importable else (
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

    def _path_to(self, function: Any) -> str:
        """From the file's globals, such as "kernels.scale" or "Fused.apply"; or nothing."""
        for member in ("", getattr(function, "__name__", "")):
            for name, value in vars(self._module).items():
                with contextlib.suppress(Exception):  # Any object may stand there.
                    if (follow(value, member) if member else value) == function:
                        return f"{name}.{member}" if member else name
        return ""

    def _names_of(self, function: Any) -> tuple[str, str]:
        """A short name, and one that sets it apart from its namesakes."""
        owner = getattr(function, "__self__", None)
        name = getattr(function, "__name__", "")
        if spell_registered(function):
            name = str(function)
        elif isinstance(owner, type) and issubclass(owner, torch.autograd.Function):
            name = owner.__name__
        elif name == "<lambda>":
            name = self._path_to(function) or f"lambda_{function.__code__.co_firstlineno}"
        elif isinstance(owner, torch.nn.Module):
            name = self._path_to(function) or f"{type(owner).__name__}.{name}"
        elif not name:  # What `torch.library.custom_op` and TorchScript make have names of their own.
            own_name = getattr(function, "_qualname", None) or getattr(function, "name", None)
            name = own_name if isinstance(own_name, str) else self._path_to(function) or type(function).__name__
        return name, f"{getattr(function, '__module__', '')}.{name}"

    def samples(self, long_name: str, dtype: str) -> Iterator[Call]:
        """Asks twice, under two fills, to learn which tensors the file hands over unwritten."""
        seed = torch.initial_seed()
        with heap.poisoned(_POISON):
            twins = self._partials(dtype)
        seeds.restart_all(seed)
        for index, (partial, twin) in enumerate(zip(self._partials(dtype), twins)):
            if self._names_of(partial.func)[1] != long_name:
                continue
            path = self._path_to(partial.func)
            spelling = spell_registered(partial.func) or (
                f"{self._name}.{path}" if path else f"list({self._name}.calls(torch.{dtype}))[{index}].func")
            call = Call.of(partial.func, partial.args, dict(partial.keywords), spelling)
            call = call.changed(is_own=not _is_torchs(spell_registered(partial.func)))
            others = dict(zip(call.operands(), Call.of(twin.func, twin.args, dict(twin.keywords), "").operands()))
            yield call.map_operands(lambda each: each.unwritten() if _is_all_fill(each, others.get(each)) else each)

    def survey(self) -> tuple[dict[tuple[str, str], list[str]], str]:
        """The dtypes for each pair of names, and a digest of the user's code. It runs that code."""
        isolation.limit(_LOADING_SECONDS)
        dtypes = getattr(self._module, "dtypes", [torch.float32])
        if not isinstance(dtypes, (list, tuple, set)) or not all(isinstance(each, torch.dtype) for each in dtypes):
            raise CannotHunt(f"`dtypes` in `{self._shown}` must be a list such as [torch.float32, torch.int64]")
        listed: dict[tuple[str, str], list[str]] = {}
        for dtype in sorted(set(map(name_of, dtypes))):
            seeds.restart_all(0)
            for names in dict.fromkeys(self._names_of(partial.func) for partial in self._partials(dtype)):
                listed.setdefault(names, []).append(dtype)
        if not listed:
            raise CannotHunt(f"`calls` in `{self._shown}` yields nothing")
        return listed, _digest_of_sources(self._path)


def _is_torchs(name: str) -> bool:
    return name.startswith(("torch.ops.aten.", "aten."))


def _is_all_fill(operand: Operand, twin: Operand | None) -> bool:
    if twin is None or not operand.is_dense or bits_of(operand.values) == bits_of(twin.values):
        return False
    with heap.poisoned(_POISON):
        fill = twin.unwritten().make()
    return bits_of(twin.holding(twin.values).values) == bits_of(fill)


def _digest_of_sources(path: str) -> str:
    """Not of compiled code, which differs between the machines of one hunt."""
    files = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
    digests = []
    for file in {path, *(file for file in files if isinstance(file, str) and file.endswith(".py"))}:
        if file == path or (os.path.isfile(file) and user_code.is_user_file(file)):
            with open(file, "rb") as source:
                digests.append(hashlib.sha256(source.read()).hexdigest())
    return hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()


def load(path: str) -> tuple[list[Operator], str]:
    """The file's operators, and a digest of the Python code behind them."""
    sys.argv = [path]
    isolation.limit(_LOADING_SECONDS)
    file = _CallsFile(path)
    isolation.limit(0)
    listed, digest = isolation.or_give_up("listing the file's calls", file.survey)
    namesakes = collections.Counter(name for name, _ in listed)
    operators = []
    for (short_name, long_name), dtypes in listed.items():
        name = short_name if namesakes[short_name] == 1 else long_name
        operators.append(Operator(name, name, dtypes, functools.partial(file.samples, long_name),
                                  imports=() if _is_torchs(name) else file.imports))
    return operators, digest
