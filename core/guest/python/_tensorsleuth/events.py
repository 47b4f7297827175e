"""What a run tells the inspector: one JSON object a line, in a file of the run's folder."""
from __future__ import annotations

import contextlib
import json
import os
from typing import NoReturn

# The exit status that means "the agent failed", as against the script.
AGENT_FAILED = 125

_path = ""
_process = 0


def open_in(run_folder: str, as_worker: bool = False) -> None:
    global _path, _process
    _path = os.path.join(run_folder, "events")
    _process = 0 if as_worker else os.getpid()


def in_run_process() -> bool:
    """False in the workers that a script forks: their events would arrive in no steady order."""
    return os.getpid() == _process


def emit(event: str, **fields: object) -> None:
    # A worker may be the only process to run one of the user's files.
    if in_run_process() or event == "source":
        emit_from_any_process(event, **fields)


def emit_from_any_process(event: str, **fields: object) -> None:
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


def fail(message: str) -> NoReturn:
    """Ends the run without an exception, which the script could catch and so hide the gap."""
    with contextlib.suppress(OSError):
        os.write(2, f"\ntensorsleuth: {message}\n".encode(errors="replace"))
    os._exit(AGENT_FAILED)
