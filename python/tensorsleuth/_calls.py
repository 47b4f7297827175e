"""`run` and `load`."""
from __future__ import annotations

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Sequence

from . import _program
from ._result import Result

_CHOOSING_AN_INTERPRETER = ("--python", "--torch")


def _words(name: str, values: Sequence[object]) -> list[str]:
    if isinstance(values, (str, bytes)):
        raise TypeError(f"`{name}` takes a list of words, such as ['--size', '8'], and not one string")
    return [os.fsdecode(value) if isinstance(value, (bytes, os.PathLike)) else str(value) for value in values]


def _operand(path: str | os.PathLike[str]) -> str:
    word = os.fspath(path)
    return os.path.join(os.curdir, word) if word.startswith("-") else word


def _call_for(files: Sequence[Path], words: list[str], arguments: Sequence[str] = ()) -> None:
    """The exit status cannot tell: 2 is also that of an inconclusive verdict."""
    done = _program.call([*words, *(f"--output={file}" for file in files), "--", *arguments])
    if not all(file.exists() for file in files):
        raise _program.failure_of(done)


def run(script: str | os.PathLike[str], args: Sequence[object] = (), *, python: str | os.PathLike[str] | None = None,
        options: Sequence[object] = ()) -> Result:
    """Do what `tensorsleuth run SCRIPT OPTIONS -- ARGS` does, on this interpreter unless `python` names another.

    Raises `Error` if the script cannot be started. One that starts and then fails is `inconclusive`.
    """
    arguments, words = _words("args", args), _words("options", options)
    if python is not None or not any(word.partition("=")[0] in _CHOOSING_AN_INTERPRETER for word in words):
        words += ["--python", os.fspath(python or sys.executable)]
    with tempfile.TemporaryDirectory(prefix="tensorsleuth-") as folder:
        case, file = Path(folder, "case.sleuth"), Path(folder, "report.json")
        _call_for([case, file], ["run", _operand(script), "--quiet", *words], arguments)
        report = json.loads(file.read_bytes())
        if not report["runs"]:
            raise _program.Error("\n".join(filter(None, (report["reason"], report["details"]))))
        return Result(report, case)


def load(path: str | os.PathLike[str]) -> Result:
    """Open a saved case. None of its code is run. Raises `Error` if the file is no case, or is damaged."""
    with tempfile.TemporaryDirectory(prefix="tensorsleuth-") as folder:
        file = Path(folder, "report.json")
        _call_for([file], ["report", _operand(path)])
        return Result(json.loads(file.read_bytes()), Path(path))
