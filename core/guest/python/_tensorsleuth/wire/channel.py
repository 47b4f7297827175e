"""Carries a run's events to the inspector: one JSON object a line, in a file of the run's folder."""
from __future__ import annotations

import contextlib
import json
import os
import re
from typing import Any, Iterator, NoReturn

# The exit status that means "the agent failed", as against the script.
AGENT_FAILED = 125

_path = ""
_process = 0
_lineage = "/0.0"


def open_in(run_folder: str) -> None:
    global _path, _process
    _path = os.path.join(run_folder, "events")
    _process = os.getpid()


def become_worker(lineage: str) -> None:
    global _process, _lineage
    _process, _lineage = 0, lineage


def in_run_process() -> bool:
    """False in the workers that a script starts."""
    return os.getpid() == _process


def send(event: str, *, from_workers_too: bool = False, **fields: object) -> None:
    """For events.py alone."""
    if not in_run_process():
        if not from_workers_too:
            return
        # Workers' events arrive in no steady order, so the inspector sorts them.
        fields["lineage"] = [int(number) for number in re.findall(r"\d{1,9}", _lineage)]
    line = (json.dumps({"event": event, **fields}, ensure_ascii=False) + "\n").encode(errors="replace")
    try:
        # Opened each time, because a script may close descriptors that it does not know.
        file = os.open(_path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            while line:
                line = line[os.write(file, line):]
        finally:
            os.close(file)
    except OSError as error:
        fail(f"cannot record the run: {error.strerror}")


def sent(*kinds: str) -> Iterator[dict[str, Any]]:
    """The whole events of these kinds so far, from any process of the run."""
    openings = tuple(json.dumps({"event": kind})[:-1].encode() for kind in kinds)
    with open(_path, "rb") as lines:
        yield from (json.loads(line) for line in lines if line.startswith(openings) and line.endswith(b"\n"))


def fail(message: str) -> NoReturn:
    """Ends the run without an exception, which the script could catch and so hide the gap."""
    with contextlib.suppress(OSError):
        os.write(2, f"\ntensorsleuth: {message}\n".encode(errors="replace"))
    os._exit(AGENT_FAILED)
