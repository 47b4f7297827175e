"""Sets up one run's conditions in this process, runs the script, and ends the process."""
from __future__ import annotations

import gc
import json
import os
import sys
import traceback
from typing import Any, NoReturn

import tensorsleuth

from . import allocators, clock, cut, entropy, events, library_output, native, script, sites, threads
from . import extensions, listings, programs, suite, watches, workers
from .answers import Answers
from .import_hooks import when_imported
from .instrument import Extension
from .recorder import Recorder


def _report_version(library: Any) -> None:
    events.emit("library", name=library.__name__, version=str(library.__version__))


def _report_build(torch: Any) -> None:
    """From constants alone: `torch.__config__.show()` would wake the GPU's driver."""
    flags = vars(torch._C)
    parts = [name for name, flag in (("MKL", "has_mkl"), ("oneDNN", "has_mkldnn"), ("OpenMP", "has_openmp"))
             if flags.get(flag) or flags.get("_" + flag)]
    parts += ["FBGEMM"] if "fbgemm" in torch.backends.quantized.supported_engines else []
    details = ((name, getattr(torch.version, name, None)) for name in ("cuda", "hip", "debug", "git_version"))
    parts += [f"{name}={value}" for name, value in details if value]
    events.emit("library", name="torch build", version=", ".join(parts))


def _report_instruction_set(torch: Any) -> None:
    allowed = ("AVX2",) if os.environ.get("ATEN_CPU_CAPABILITY") == "avx2" else ()
    used = torch.__config__.show().partition("CPU capability usage: ")[2].partition("\n")[0]
    events.emit("canary", allocator="instruction set", shows_fill=used in ("NO AVX", "DEFAULT", *allowed))


def _prepare(workspace: str, run_folder: str, program: programs.Program) -> tuple[Recorder, Extension | None]:
    with open(os.path.join(run_folder, "conditions.json")) as file:
        conditions = json.load(file)
    blob_folder = os.path.join(workspace, "blobs")
    events.open_in(run_folder)
    events.emit("started", process=os.getpid())
    programs.enter(program)
    sys.dont_write_bytecode = True
    gc.collect()  # So that later collections fall at the same points in every run.
    native.start(run_folder)

    for library in ("numpy", "torch"):
        when_imported(library, _report_version)
    when_imported("torch", _report_build)
    if conditions["pinned"]:
        listings.exempt_imports()
        threads.pin(conditions["threads"])
        entropy.pin(conditions["seed"], restartable=program.is_suite)
        allocators.watch(conditions["canary"])
        workers.invite()
    when_imported("torch.utils.cpp_extension", lambda module: extensions.share_builds(module, workspace))
    if conditions["is_held"]:
        when_imported("torch", _report_instruction_set)
    if conditions["jumping_clock"]:
        clock.jump_at_every_reading(conditions["jumping_clock"])
    recorder = (suite.ProbeRecorder if program.is_suite else Recorder)(blob_folder)
    extension = watches.install(conditions, workspace, recorder)
    if conditions["cut"] is not None:
        cut.arm(conditions["cut"], recorder)
    library_output.install(recorder)
    tensorsleuth._record = recorder.record_probe
    tensorsleuth._record_with_answer = Answers(recorder, blob_folder).record_probe
    os.register_at_fork(after_in_child=workers.report_lost_probes)
    if conditions["sites"]:
        sites.follow(run_folder)
    return recorder, extension


def perform(workspace: str, run_folder: str) -> NoReturn:
    try:
        program = programs.read(run_folder)
        if program.is_suite:
            suite.survive_crashes(run_folder)
        status = script.run(program, *_prepare(workspace, run_folder, program))
    except BaseException as error:
        traceback.print_exc()
        events.fail(f"the agent failed: {type(error).__name__}: {error}")
    # Finalizing an interpreter that holds torch takes longer than most runs.
    os._exit(status)
