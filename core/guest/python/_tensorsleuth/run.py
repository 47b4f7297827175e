"""Sets up one run's conditions in this process, runs the script, and ends the process."""
from __future__ import annotations

import gc
import json
import os
import sys
import traceback
from typing import Any, NoReturn

import tensorsleuth

from . import allocators, clock, entropy, events, library_output, native, operators, script, threads
from .import_hooks import when_imported
from .recorder import Recorder


def _report_version(library: Any) -> None:
    events.emit("library", name=library.__name__, version=str(library.__version__))


def _prepare(workspace: str, run_folder: str) -> Recorder:
    with open(os.path.join(run_folder, "conditions.json")) as file:
        conditions = json.load(file)
    blob_folder = os.path.join(workspace, "blobs")
    events.open_in(run_folder)
    events.emit("started")
    sys.dont_write_bytecode = True
    gc.collect()  # So that later collections fall at the same points in every run.
    native.start(run_folder)

    for library in ("numpy", "torch"):
        when_imported(library, _report_version)
    if conditions["pinned"]:
        threads.pin(conditions["threads"])
        entropy.pin(conditions["seed"])
        allocators.watch(conditions["canary"])
    if conditions["jumping_clock"]:
        clock.jump_at_every_reading()
    if conditions["operators"] is not None:
        operators.watch(blob_folder, conditions["operators"]["stop_at"])

    recorder = Recorder(blob_folder)
    library_output.install(recorder)
    tensorsleuth._record = recorder.record_probe
    return recorder


def perform(workspace: str, run_folder: str) -> NoReturn:
    try:
        status = script.run(_prepare(workspace, run_folder))
    except BaseException as error:
        traceback.print_exc()
        events.fail(f"the agent failed: {type(error).__name__}: {error}")
    # Finalizing an interpreter that holds torch takes longer than most runs.
    os._exit(status)
