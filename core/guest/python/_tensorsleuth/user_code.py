"""Tells the user's own code from installed libraries and from this agent."""
from __future__ import annotations

import functools
import os
import sys
from types import FrameType

AGENT_FOLDER = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
_STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__)) + os.sep
_scripts: set[str] = set()


def declare_script(path: str) -> None:
    """The script is the user's wherever it lies."""
    _scripts.add(os.path.realpath(path))


def _library_checkouts() -> list[str]:
    """A maintainer's torch or NumPy is a library even when it runs from its source tree."""
    files = (getattr(sys.modules.get(name), "__file__", None) for name in ("torch", "numpy"))
    return [os.path.dirname(os.path.realpath(file)) + os.sep for file in files if file]


@functools.lru_cache(maxsize=None)
def is_user_file(path: str) -> bool:
    if path.startswith("<"):
        return False
    path = os.path.realpath(path)
    if path in _scripts:
        return True
    if "/site-packages/" in path or "/dist-packages/" in path:
        return False
    libraries = (AGENT_FOLDER + os.sep, _STANDARD_LIBRARY, *_library_checkouts())
    return not path.startswith(libraries) and os.path.exists(path)


def innermost_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and not is_user_file(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def current_line() -> tuple[str, int]:
    frame = innermost_frame()
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
