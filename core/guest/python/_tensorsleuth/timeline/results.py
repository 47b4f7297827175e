"""Makes a step of each capture and each line of text, from which a search walks back."""
from __future__ import annotations

import re
import zlib
from typing import Any

from ..capture.values import is_array, is_tensor
from ..process import user_code
from .log import Label, Log
from .step_file import NON_FINITE
from .summary import Summary
from .whereabouts import Place

# Not a mask's -inf.
_SHOWS_NON_FINITE = re.compile(r"(?<![A-Za-z_])(nan|(?<!-)inf)(?![A-Za-z_])", re.IGNORECASE)
_MOST_ITEMS = 1_000_000


def add_capture(log: Log, name: str, value: object) -> None:
    if not log.is_open():
        return
    with log:
        summary, sources = Summary(value, _MOST_ITEMS, log.scans), log.writers_of([value])
        if not sources or not (is_tensor(value) or is_array(value)):
            sources += log.sources_in(user_code.innermost_frame())
        log.add(Label("capture", re.sub(r"#\d+$", "", name), Place()), summary.digest, summary.flags, sources)


def watch_stream(log: Log, stream: Any) -> None:
    write, unfinished = stream.write, ""

    def write_steps(text: str) -> Any:
        nonlocal unfinished
        written = write(text)
        *lines, unfinished = (unfinished + text).split("\n")
        if lines and log.is_open():
            with log:
                place, _, frame = log.whereabouts.here()
                for line in lines:
                    log.add(Label("text", "", Place(place.file, place.line)), zlib.crc32(line.encode(errors="replace")),
                            NON_FINITE if _SHOWS_NON_FINITE.search(line) else 0, log.sources_in(frame))
        return written

    stream.write = write_steps
