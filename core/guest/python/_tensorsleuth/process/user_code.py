"""Tells the user's own code from installed libraries and from this agent."""
from __future__ import annotations

import functools
import os
import sys
import traceback
import zlib
from types import FrameType
from typing import Iterable

AGENT_FOLDER = os.path.realpath(__file__).rsplit(os.sep, 3)[0]
_STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__)) + os.sep
_scripts: set[str] = set()
_packages: list[str] = []
_generated: set[str] = set()


def declare_script(path: str) -> None:
    """The script is the user's wherever it lies."""
    _scripts.add(os.path.realpath(path))
    if not is_user_file(path):
        is_user_file.cache_clear()


def declare_package(paths: Iterable[str]) -> None:
    """So is the package that `-m` names, even where it is installed, unless it is part of Python."""
    for path in (os.path.realpath(each) for each in paths):
        if "-packages/" in path or not path.startswith(_STANDARD_LIBRARY):
            _packages.append(path + os.sep)


def declare_generated(folder: str) -> None:
    """What a compiler writes there is not the user's, unless the script works in that folder."""
    path = os.path.realpath(folder) + os.sep
    if not (os.getcwd() + os.sep).startswith(path):
        _generated.add(path)


def _library_checkouts() -> list[str]:
    """A maintainer's torch or NumPy is a library even when it runs from its source tree."""
    files = (getattr(sys.modules.get(name), "__file__", None) for name in ("torch", "numpy"))
    return [os.path.dirname(os.path.realpath(file)) + os.sep for file in files if file]


@functools.lru_cache(maxsize=None)
def is_user_file(path: str) -> bool:
    if path.startswith("<"):
        return False
    path = os.path.realpath(path)
    if path in _scripts or (path + os.sep).startswith(tuple(_packages)):
        return True
    if "/site-packages/" in path or "/dist-packages/" in path:
        return False
    libraries = (AGENT_FOLDER + os.sep, _STANDARD_LIBRARY, *_generated, *_library_checkouts())
    return not path.startswith(libraries) and os.path.exists(path)


def is_installed(path: str) -> bool:
    """Neither the user's nor Python's own."""
    real = os.path.realpath(path)
    is_ours_or_pythons = real.startswith((AGENT_FOLDER + os.sep, _STANDARD_LIBRARY)) and "-packages/" not in real
    return not is_ours_or_pythons and not is_user_file(path)


def innermost_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and not is_user_file(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def current_line() -> tuple[str, int]:
    frame = innermost_frame()
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)


def current_stack() -> list[tuple[str, str, int, bool]]:
    """The innermost first, without ours: each frame's function, file and line, and whether it is the user's."""
    codes = ((frame.f_code, line) for frame, line in traceback.walk_stack(sys._getframe(1)))
    return [(code.co_name, code.co_filename, line or 0, is_user_file(code.co_filename)) for code, line in codes
            if not code.co_filename.startswith(AGENT_FOLDER)]


def site_of(path: str, line: int) -> int:
    """A file's number and a line. Every process gives a file the same number."""
    return ((zlib.crc32(os.fsencode(path)) >> 2) + 1) << 32 | line


def frames_of(error: BaseException | None) -> list[tuple[FrameType, int]]:
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    return [(frame, line) for frame, line in frames if is_user_file(frame.f_code.co_filename)]


def place_of(error: BaseException) -> tuple[str, int]:
    if isinstance(error, SyntaxError) and error.filename:
        return error.filename, error.lineno or 0
    frames = frames_of(error)
    return (frames[-1][0].f_code.co_filename, frames[-1][1]) if frames else ("", 0)
