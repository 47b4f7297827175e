"""Gives a Python that the script starts anew, such as a spawned worker, what a forked one inherits."""
from __future__ import annotations

import contextlib
import functools
import importlib
import itertools
import os
import sys
from typing import Any

import tensorsleuth

from ..pins import addresses, allocators, clock, entropy, listings, scheduling, seeds, temporary_names, threads
from ..process import native
from ..process.user_code import AGENT_FOLDER
from ..watches import sites
from ..wire import channel, events
from ..wire.conditions import read_conditions
from . import caches

# A worker's place in the order of starting, such as "/2/1". Its random numbers follow from that.
# core/guest/factors/uses.cpp takes it as a sign that the agent will join.
_LINEAGE = "TENSORSLEUTH_WORKER"


def _number_children(lineage: str) -> None:
    starter = importlib.import_module("_posixsubprocess")
    fork_exec, numbers = starter.fork_exec, itertools.count(1)

    def numbered(*arguments: Any) -> Any:
        os.putenv(_LINEAGE, f"{lineage}/{next(numbers)}")
        return fork_exec(*arguments)

    setattr(starter, "fork_exec", numbered)
    if hasattr(sys.modules.get("subprocess"), "_fork_exec"):
        setattr(sys.modules["subprocess"], "_fork_exec", numbered)


def _claim(run_folder: str, lineage: str) -> str:
    """A shell, or an environment of the script's own making, can hand several workers the same one."""
    for number in itertools.count():
        with contextlib.suppress(FileExistsError):
            os.mkdir(os.path.join(run_folder, f"worker{lineage.replace('/', '-')[-200:]}.{number}"))
            break
    return f"{lineage}.{number}"


@functools.lru_cache(maxsize=None)
def _report_lost(name: str, role: events.Role) -> None:
    with native.heap_paused():
        events.omission(name, role, "it is probed in a worker process; probe it in the main one", from_workers_too=True)


def report_lost_probes() -> None:
    """Only the main process is captured. An answer that was never checked must keep the verdict from `stable`."""
    tensorsleuth._record = lambda name, value: _report_lost(name, "leftover")
    tensorsleuth._record_with_answer = lambda name, *_: _report_lost(name, "probed")


def invite() -> None:
    folders = [os.path.join(AGENT_FOLDER, "worker"), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    os.environ[_LINEAGE] = ""
    _number_children("")


def join(run_folder: str) -> None:
    if not native.has_heap:
        return
    conditions = read_conditions(run_folder)
    channel.open_in(run_folder, as_worker=True)
    lineage = _claim(run_folder, os.environ.get(_LINEAGE, ""))
    _number_children(lineage)
    listings.exempt_imports()
    threads.pin(conditions["levels"]["threads"])
    entropy.pin(conditions["levels"]["rng"], lineage)
    temporary_names.pin(lineage)
    caches.keep(run_folder)
    clock.pin()
    seeds.watch()
    scheduling.watch(conditions["levels"]["scheduling"], conditions["takes_turns"], lineage)
    report_lost_probes()
    allocators.take_over()
    if conditions["selected_sites"]:
        sites.follow(run_folder)
    addresses.pin()
