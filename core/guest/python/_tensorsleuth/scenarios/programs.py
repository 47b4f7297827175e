"""Starts each kind of Python scenario as its user would: a script, a module, a notebook, a test suite."""
from __future__ import annotations

import builtins
import functools
import importlib.util
import linecache
import os
import runpy
import sys
from importlib.machinery import SourceFileLoader
from typing import Any

from ..capture.instrument import Instrumenter
from ..capture.recorder import Recorder
from ..capture.suite_recorder import SuiteRecorder
from ..process import native, user_code
from ..wire import events
from ..wire.conditions import Program
from . import magics, notebook, suite


def _search_first(folder: str) -> None:
    if getattr(sys.flags, "safe_path", False):
        return
    sys.path.insert(0, folder)
    # A module there hides one of the same name, even one that the agent has imported.
    with native.heap_paused():
        siblings = {name[:-3] for name in os.listdir(folder) if name.endswith(".py")}
    for name in siblings & set(sys.modules) - {"tensorsleuth", "__main__", *sys.builtin_module_names}:
        if getattr(sys.modules[name].__spec__, "origin", "frozen") != "frozen":
            del sys.modules[name]


def enter(program: Program) -> None:
    """Sets the arguments and the search path."""
    sys.argv = ["-m" if program.is_module else program.name, *program.arguments]
    if not program.is_module:
        user_code.declare_script(program.name)
        _search_first(os.path.dirname(os.path.realpath(program.name)))
        return
    _search_first(os.getcwd())
    spec = importlib.util.find_spec(program.name.partition(".")[0])
    if spec is not None and spec.name not in ("pytest", "torch", "numpy"):
        user_code.declare_package(spec.submodule_search_locations or [spec.origin or ""])


def _run_script(name: str, instrumenter: Instrumenter, scope: dict[str, Any]) -> None:
    path = os.path.join(os.getcwd(), name) if sys.version_info >= (3, 9) else name
    scope.update(__file__=path, __cached__=None, __loader__=SourceFileLoader("__main__", path))
    with native.heap_paused():
        code = instrumenter.compile(path)
    exec(code, scope)


class _Kernel:
    """What a notebook's magics and last expressions call."""

    def __init__(self, instrumenter: Instrumenter, scope: dict[str, Any]) -> None:
        self._instrumenter = instrumenter
        self._scope = scope

    def display(self, *values: object, **_: object) -> None:
        for value in values:
            if value is not None:
                print(repr(value))

    def set_variable(self, name: str, value: str) -> None:
        os.environ[name] = value

    def enter(self, folder: str) -> None:
        os.chdir(os.path.expanduser(folder))

    def write(self, path: str, text: str) -> None:
        with open(os.path.expanduser(path), "w", encoding="utf-8") as file:
            file.write(text)
        importlib.invalidate_caches()

    def run_script(self, words: list[str]) -> None:
        own = {"__name__": "__main__"}
        outer, sys.argv = sys.argv, words
        try:
            _run_script(words[0], self._instrumenter, own)
        finally:
            sys.argv = outer
        self._scope.update(item for item in own.items() if not item[0].startswith("__"))


def _report_skipped(cells: list[notebook.Cell]) -> None:
    skipped = []
    for cell in cells:
        for line, text in cell.skipped:
            place, start = f"{os.path.basename(cell.file)}:{line}", text.partition("\n")[0][:60]
            if magics.is_harmless(text):
                skipped.append((place, start))
            else:
                events.omission(start, "probed", f"such a magic or shell command ({place}) is not run")
    if skipped:
        shown = ", ".join(f"`{text}` ({place})" for place, text in skipped[:3])
        more = f" and {len(skipped) - 3} more" if len(skipped) > 3 else ""
        events.note(f"These magics and shell commands were not run: {shown}{more}.")


def _run_notebook(name: str, instrumenter: Instrumenter, scope: dict[str, Any]) -> None:
    path = os.path.abspath(name)
    with native.heap_paused():
        cells = notebook.read_cells(path)
    _report_skipped(cells)
    os.chdir(os.path.dirname(path))
    sys.path.insert(1, "")  # For what `%cd` leads to.
    os.environ["MPLBACKEND"] = "agg"  # A window would wait to be closed.
    kernel = scope[notebook.KERNEL_NAME] = _Kernel(instrumenter, scope)
    setattr(builtins, "display", kernel.display)
    for cell in cells:
        with native.heap_paused():
            user_code.declare_script(cell.file)
            # TorchScript and tracebacks look for the source there.
            linecache.cache[cell.file] = (len(cell.source), None, (cell.source + "\n").splitlines(True), cell.file)
            code = instrumenter.compile_tree(cell.file, cell.source, functools.partial(notebook.parse, cell))
        exec(code, scope)


def execute(program: Program, recorder: Recorder, instrumenter: Instrumenter, scope: dict[str, Any]) -> None:
    """`scope` is that of `__main__`."""
    if isinstance(recorder, SuiteRecorder):
        suite.run(program.arguments, recorder, bool(instrumenter.extensions))
    elif program.is_module:
        getattr(runpy, "_run_module_as_main")(program.name)  # What `python -m` itself calls.
    elif notebook.is_notebook(program.name):
        _run_notebook(program.name, instrumenter, scope)
    else:
        _run_script(program.name, instrumenter, scope)
