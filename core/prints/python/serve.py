"""Prints tensors for tensorsleuth, in the user's interpreter. Python 3.8 and later.

    serve.py WORKSPACE [LIBRARY]...

Imports the libraries at once. Each line on standard input, a socket, names a folder with `request.json` and the
tensors' `bytes`. One line of JSON for each job goes to `results` there, and then one byte back through the socket.
"""
from __future__ import annotations

import functools
import importlib
import json
import os
import signal
import sys
import warnings
from typing import Any, Iterable

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # PYTHONSAFEPATH leaves it out.

from printers import PRINTERS, Thrown  # noqa: E402
from rebuild import Missing  # noqa: E402

SECONDS_FOR_A_PRINT = 60


def _last_line(error: BaseException) -> str:
    """TorchScript puts its own traceback first."""
    lines = str(error).strip().splitlines() or [""]
    if isinstance(error, Thrown):
        return lines[0]
    if "TorchScript" in lines[0]:
        return next((line for line in lines if line.startswith("RuntimeError: ")), lines[-1])
    return f"{type(error).__name__}: {lines[0]}"


@functools.lru_cache(maxsize=None)
def _load(library: str) -> dict[str, str]:
    """Its version, or why it is missing."""
    try:
        return {"version": str(importlib.import_module(library).__version__)}
    except Exception as error:
        absent = isinstance(error, ModuleNotFoundError) and error.name == library
        problem = f"has no {library}" if absent else f"cannot import {library}: {_last_line(error)}"
        return {"missing": f"{sys.executable} {problem}"}


def _result(job: dict[str, Any], request: dict[str, Any]) -> dict[str, str]:
    library, printer = PRINTERS[job["printer"]]
    loaded = _load(library)
    if "missing" in loaded or "value" not in job:
        return loaded
    signal.alarm(SECONDS_FOR_A_PRINT)
    try:
        return {**loaded, "text": printer(request["values"][job["value"]], request["options"])}
    except Missing as missing:
        return {**loaded, "missing": str(missing)}
    except Exception as error:
        return {**loaded, "failure": "it threw: " + _last_line(error)[:300]}


def _record(results: Iterable[dict[str, str]]) -> None:
    """Each at once, since the next may crash."""
    with open("results", "a", buffering=1) as file:
        for result in results:
            file.write(json.dumps(result) + "\n")


def _count_results() -> int:
    with open("results", "a+") as file:
        file.seek(0)
        return sum(1 for _ in file)


def _answer(request: dict[str, Any]) -> None:
    """A child does the printing, so that a crash costs one print, and no option outlives its request."""
    jobs = request["jobs"]
    versions = [_load(PRINTERS[job["printer"]][0]) for job in jobs]
    while (done := _count_results()) < len(jobs):
        child = os.fork()
        if child == 0:
            try:
                _record(_result(job, request) for job in jobs[done:])
            finally:
                os._exit(0)
        status = os.waitpid(child, 0)[1]
        # LLVM's OpenMP leaves this behind when a process ends without its exit handlers.
        leftover = f"/dev/shm/__KMP_REGISTERED_LIB_{child}_{os.getuid()}"
        if os.path.exists(leftover):
            os.unlink(leftover)
        if (done := _count_results()) < len(jobs):
            cause = signal.Signals(os.WTERMSIG(status)).name if os.WIFSIGNALED(status) else "no signal"
            if cause == "SIGALRM":
                _record([{**versions[done], "error": f"it took more than {SECONDS_FOR_A_PRINT} s"}])
            else:
                _record([{**versions[done], "failure": f"it crashed ({cause})"}])


def main(workspace: str, *libraries: str) -> None:
    warnings.simplefilter("ignore")
    os.chdir(workspace)
    for library in libraries:
        _load(library)
    for line in sys.stdin:
        os.chdir(os.path.join(workspace, line.strip()))
        with open("request.json", encoding="utf-8") as file:
            _answer(json.load(file))
        os.write(0, b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
