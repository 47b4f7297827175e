"""Sets up one run's conditions in this process, runs the script, and ends the process."""
from __future__ import annotations

import gc
import json
import os
import sys
import traceback
from typing import Any, NoReturn

import tensorsleuth

from . import allocators, clock, entropy, events, library_output, native, operators, script, sites, threads, user_code
from .assignments import AssignmentWatch
from .import_hooks import when_imported
from .instrument import Extension
from .outputs import OutputWatch
from .recorder import Recorder
from .steps import StepLog


def _report_version(library: Any) -> None:
    events.emit("library", name=library.__name__, version=str(library.__version__))


def _enter_script_folder() -> None:
    user_code.declare_script(sys.argv[0])
    if getattr(sys.flags, "safe_path", False):
        return
    folder = os.path.dirname(os.path.realpath(sys.argv[0]))
    sys.path.insert(0, folder)
    # A sibling of the script hides a module of the same name, even one that the agent has imported.
    siblings = {name[:-3] for name in os.listdir(folder) if name.endswith(".py")}
    for name in siblings & set(sys.modules) - {"tensorsleuth", "__main__", *sys.builtin_module_names}:
        if getattr(sys.modules[name].__spec__, "origin", "frozen") != "frozen":
            del sys.modules[name]


def _prepare(workspace: str, run_folder: str) -> tuple[Recorder, Extension | None]:
    with open(os.path.join(run_folder, "conditions.json")) as file:
        conditions = json.load(file)
    blob_folder = os.path.join(workspace, "blobs")
    events.open_in(run_folder)
    events.emit("started", process=os.getpid())
    with open(os.path.join(run_folder, "arguments"), "rb") as arguments:
        sys.argv = [os.fsdecode(argument) for argument in arguments.read().split(b"\0")]
    _enter_script_folder()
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
        clock.jump_at_every_reading(conditions["jumping_clock"])
    extension: Extension | None = None
    if conditions["steps"] is not None:
        log = StepLog(blob_folder, conditions["steps"]["keeps_values"])
        if conditions["steps"]["of"] == "operators":
            operators.watch(log, blob_folder, conditions["steps"]["stop_at"])
        else:
            extension = AssignmentWatch(log)
    elif conditions["outputs"] is not None:
        extension = OutputWatch(conditions["outputs"]["clear_at"])

    recorder = Recorder(blob_folder)
    library_output.install(recorder)
    tensorsleuth._record = recorder.record_probe
    if conditions["sites"]:
        sites.follow(run_folder)
    return recorder, extension


def perform(workspace: str, run_folder: str) -> NoReturn:
    try:
        status = script.run(*_prepare(workspace, run_folder))
    except BaseException as error:
        traceback.print_exc()
        events.fail(f"the agent failed: {type(error).__name__}: {error}")
    # Finalizing an interpreter that holds torch takes longer than most runs.
    os._exit(status)
