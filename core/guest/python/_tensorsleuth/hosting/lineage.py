"""Gives each process of a run its place in the order of starting, such as "/2.0/1.0".

The order of the workers' captures follows from that, and so do their random numbers.
"""
from __future__ import annotations

import contextlib
import importlib
import itertools
import os
import sys
import threading
from typing import Any

from ..capture import library_imports
from ..wire import channel, events

# core/guest/factors/uses.cpp takes it as a sign that the agent will join.
VARIABLE = "TENSORSLEUTH_WORKER"
_ENVIRONMENT_ARGUMENT = 5  # Of fork_exec.


class _Family:
    def __init__(self, lineage: str) -> None:
        self._forking = threading.local()
        self._become(lineage)

    def _become(self, lineage: str) -> None:
        self._lineage, self._numbers = lineage, itertools.count(1)

    def next_child(self) -> str:
        """What an import starts does not count, since the fork server may have done that import."""
        return f"{self._lineage}/{0 if library_imports.is_importing() else next(self._numbers)}"

    def before_fork(self) -> None:
        self._forking.child = self.next_child() + ".0"

    def after_fork(self) -> None:
        self._become(self._forking.child)
        channel.become_worker(self._lineage)
        events.process(os.getpid())


def number_children(lineage: str = "") -> None:
    family = _Family(lineage)
    os.register_at_fork(before=family.before_fork, after_in_child=family.after_fork)
    starter = importlib.import_module("_posixsubprocess")
    fork_exec, posix_spawn = starter.fork_exec, os.posix_spawn
    assignment = os.fsencode(VARIABLE + "=")

    def announce_child() -> str:
        child = family.next_child()
        os.putenv(VARIABLE, child)
        return child

    def reported(process: int) -> int:
        events.process(process)
        return process

    # A copy of os.environ, such as torchrun hands to each rank, has the parent's value.
    def numbered_exec(*given: Any) -> int:
        child, arguments = os.fsencode(announce_child()), list(given)
        if arguments[_ENVIRONMENT_ARGUMENT] is not None:
            arguments[_ENVIRONMENT_ARGUMENT] = [assignment + child if entry.startswith(assignment) else entry
                                                for entry in arguments[_ENVIRONMENT_ARGUMENT]]
        return reported(fork_exec(*arguments))

    def numbered_spawn(path: Any, words: Any, environment: Any, **options: Any) -> int:
        child = announce_child()
        if environment is not None and VARIABLE in map(os.fsdecode, environment):
            environment = {**{os.fsdecode(name): value for name, value in environment.items()}, VARIABLE: child}
        return reported(posix_spawn(path, words, environment, **options))

    setattr(starter, "fork_exec", numbered_exec)
    setattr(os, "posix_spawn", numbered_spawn)
    if hasattr(sys.modules.get("subprocess"), "_fork_exec"):
        setattr(sys.modules["subprocess"], "_fork_exec", numbered_exec)


def claim(run_folder: str) -> str:
    """This new process's lineage. A shell can hand several the same one, and then only a rank tells them apart."""
    given, rank = os.environ.get(VARIABLE) or "/0", os.environ.get("RANK", "")
    for number in itertools.count(int(rank[:9]) if rank.isdecimal() else 0):
        with contextlib.suppress(FileExistsError):
            os.mkdir(os.path.join(run_folder, f"worker{given.replace('/', '-')[-200:]}.{number}"))
            break
    return f"{given}.{number}"
