"""Gives a Python that the script starts anew, such as a spawned worker, what a forked one inherits."""
from __future__ import annotations

import contextlib
import os
import sys

from ..capture.instrument import Instrumenter
from ..pins import (addresses, allocators, clock, devices, entropy, listings, scheduling, seeds, temporary_names,
                    threads)
from ..pins.uses import Uses
from ..process import native
from ..process.user_code import AGENT_FOLDER
from ..watches import sites
from ..wire import channel, events
from ..wire.conditions import Conditions, read_conditions, read_program
from . import caches, lineage, recording, watching, worker_scripts


def _name_of_stream(descriptor: int) -> str:
    return f"stream-{os.fstat(descriptor).st_ino}"


def invite(run_folder: str) -> None:
    for descriptor in (1, 2):
        os.makedirs(os.path.join(run_folder, _name_of_stream(descriptor)), exist_ok=True)
    folders = [os.path.join(AGENT_FOLDER, "worker"), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    os.environ[lineage.VARIABLE] = ""
    lineage.number_children()


def _write_whole_lines(run_folder: str) -> None:
    """Else a killed worker loses its text, and that of several is mixed within lines."""
    with contextlib.suppress(AttributeError, OSError, ValueError):
        getattr(sys.stdout, "reconfigure")(line_buffering=True)
        # A parent that reads its child's output may be waiting for a prompt.
        for stream in (sys.stdout, sys.stderr):
            if os.path.exists(os.path.join(run_folder, _name_of_stream(stream.fileno()))):
                getattr(stream, "reconfigure")(line_buffering=True, write_through=False)


def _pin(conditions: Conditions, uses: Uses, place: str) -> None:
    listings.exempt_imports()
    threads.pin(conditions["levels"]["threads"])
    entropy.pin(conditions["levels"]["rng"], uses, place)
    clock.pin()
    seeds.watch()
    scheduling.watch(conditions["levels"]["scheduling"], conditions["takes_turns"], place)
    devices.watch(conditions["canary"])
    allocators.take_over()


def join(run_folder: str) -> None:
    if not hasattr(native.process, "tensorsleuth_store"):  # It was started without our libraries.
        return
    conditions, program = read_conditions(run_folder), read_program(run_folder)
    workspace = os.path.dirname(os.path.dirname(run_folder))
    place = lineage.claim(run_folder)
    channel.open_in(run_folder)
    channel.become_worker(place)
    events.process(os.getpid())
    lineage.number_children(place)
    _write_whole_lines(run_folder)
    uses = Uses(conditions)
    if native.has_heap:
        _pin(conditions, uses, place)
    temporary_names.pin(place)
    caches.keep(run_folder)
    recorder = recording.start(workspace, program)
    if not program.is_suite:
        instrumenter = Instrumenter(recorder, watching.install(conditions, run_folder, uses, recorder))
        instrumenter.install()
        worker_scripts.instrument_run_path(instrumenter)
        worker_scripts.instrument_command(instrumenter, recorder)
    if conditions["selected_sites"] and native.has_heap:
        sites.follow(run_folder)
    if native.has_heap:
        addresses.pin()
