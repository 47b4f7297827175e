"""Sets up one run's conditions in this process, runs the script, and ends the process."""
from __future__ import annotations

import os
import sys
import traceback
from typing import NoReturn

from ..capture.instrument import Extension
from ..capture.recorder import Recorder
from ..pins import (addresses, allocators, clock, cpu_features, devices, entropy, listings, scheduling, seeds,
                    temporary_names, threads)
from ..pins.uses import Uses
from ..process import native
from ..scenarios import programs, script, suite_options, suite_restarts
from ..watches import cut, sites
from ..wire import channel, events
from ..wire.conditions import Program, read_conditions, read_program
from . import caches, libraries, recording, watching, workers


def _prepare(workspace: str, run_folder: str, program: Program) -> tuple[Recorder, list[Extension]]:
    conditions = read_conditions(run_folder)
    levels, uses = conditions["levels"], Uses(conditions)
    channel.open_in(run_folder)
    events.started(os.getpid())
    if levels["cpu-features"]:
        cpu_features.hold_numpy()
    programs.enter(program)
    sys.dont_write_bytecode = True
    native.start(run_folder)

    libraries.report_versions()
    if conditions["is_pinned"]:
        listings.exempt_imports()
        threads.pin(levels["threads"])
        entropy.pin(levels["rng"], uses, restartable=program.is_suite)
        clock.pin()
        seeds.watch()
        scheduling.watch(levels["scheduling"], conditions["takes_turns"])
        devices.watch(conditions["canary"])
        allocators.watch(conditions["canary"])
        sites.witness_crash(run_folder)
    workers.invite(run_folder)
    temporary_names.pin()
    caches.keep(run_folder)
    if levels["cpu-features"]:
        libraries.report_cpu_level()
    recorder = recording.start(workspace, program)
    rewritings = watching.install(conditions, run_folder, uses, recorder)
    if conditions["cut"] is not None:
        cut.arm(conditions["cut"], recorder)
    if conditions["selected_sites"]:
        sites.follow(run_folder)
    if conditions["is_pinned"]:
        addresses.pin()
    return recorder, rewritings


def perform(workspace: str, run_folder: str) -> NoReturn:
    try:
        program = read_program(run_folder)
        if program.is_suite:
            channel.open_in(run_folder)
            suite_restarts.survive_crashes(suite_options.parse(program.arguments).test_seconds)
        status = script.run(program, *_prepare(workspace, run_folder, program))
    except BaseException as error:
        traceback.print_exc()
        channel.fail(f"the agent failed: {type(error).__name__}: {error}")
    # Finalizing an interpreter that holds torch takes longer than most runs.
    os._exit(status)
