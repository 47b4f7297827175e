"""Closes the files that a script left open. Python would as it ends, which a run never lets it do."""
from __future__ import annotations

import contextlib
import gc
import io
import itertools
import os
import stat
import sys
from typing import Any


def _writes_a_file(stream: Any) -> bool:
    with contextlib.suppress(Exception):
        return bool(stream.writable() and stream.fileno() > 2 and stat.S_ISREG(os.fstat(stream.fileno()).st_mode))
    return False


def _depth(stream: object) -> int:
    """Text goes into a compressor, and that into a buffer."""
    return 0 if isinstance(stream, io.TextIOBase) else 2 if type(stream).__module__ == "_io" else 1


def close_all() -> None:
    objects = gc.get_objects()
    types = list(map(type, objects))
    base, archive = getattr(sys.modules["_io"], "_IOBase"), getattr(sys.modules.get("zipfile"), "ZipFile", ())
    # Not the raw files, which hold nothing back.
    wanted = {kind for kind in set(types) if issubclass(kind, (base, archive)) and kind is not io.FileIO}
    for stream in sorted(itertools.compress(objects, map(wanted.__contains__, types)), key=_depth):
        if _writes_a_file(getattr(stream, "fp", None) if isinstance(stream, archive) else stream):
            with contextlib.suppress(Exception):
                stream.close()
