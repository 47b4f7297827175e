"""Starts the timeline in a process."""
from __future__ import annotations

import functools
import os
import sys
from typing import Any

from ..capture.instrument import Extension
from ..capture.recorder import Recorder
from ..process.import_hooks import when_imported
from ..watches import dispatch
from ..wire.conditions import StepWatch
from . import non_finite, results
from .log import Log
from .mending import Mending
from .operators import OperatorSteps
from .statements import StatementSteps


def start(run_folder: str, blob_folder: str, watch: StepWatch, recorder: Recorder) -> list[Extension]:
    """Returns the rewritings of the user's code that it needs."""
    log = Log(run_folder, blob_folder, watch)

    def listen() -> None:
        recorder.listeners.append(functools.partial(results.add_capture, log))

    def follow_torch(torch: Any) -> None:
        log.sees_operators = dispatch.shows_operators(torch)
        if log.sees_operators:
            log.whereabouts.follow(torch)

    listen()
    os.register_at_fork(after_in_child=listen)
    for stream in (sys.stdout, sys.stderr):
        results.watch_stream(log, stream)
    when_imported("torch", follow_torch)
    dispatch.intercept(OperatorSteps(log, blob_folder, watch["stop_at"]), in_workers=True)
    if log.scans:
        when_imported("numpy", functools.partial(non_finite.watch_numpy, log=log))
    return [StatementSteps(log), Mending(log)] if log.mended_lines else [StatementSteps(log)]
