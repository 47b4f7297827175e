"""Finds the program that does the work."""
from __future__ import annotations

import os
from pathlib import Path

_NAME = "tensorsleuth"
_VARIABLE = "TENSORSLEUTH_BINARY"


class ProgramNotFound(RuntimeError):
    """This package is installed without the compiled program."""


def _is_compiled_program(path: Path) -> bool:
    """The script of the same name that pip makes would only lead back here."""
    try:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF" and os.access(path, os.X_OK)
    except OSError:
        return False


def find_binary() -> str:
    """The wheel's own, else a checkout's build, else the system's."""
    bundled = Path(__file__).resolve().parent / "_native" / "bin" / _NAME
    if bundled.exists():
        return str(bundled)
    named = os.environ.get(_VARIABLE)
    if named:
        if not (os.path.isfile(named) and os.access(named, os.X_OK)):
            raise ProgramNotFound(f"{_VARIABLE} names `{named}`, which is no executable file")
        return os.path.abspath(named)
    for folder in os.get_exec_path():
        if _is_compiled_program(Path(folder, _NAME)):
            return os.path.abspath(Path(folder, _NAME))
    raise ProgramNotFound(f"the compiled program is neither at {bundled} nor on PATH; install tensorsleuth's wheel, "
                          f"or set {_VARIABLE} to a build")
