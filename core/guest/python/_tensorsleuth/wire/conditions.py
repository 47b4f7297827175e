"""All that the inspector asks of a run. core/model/conditions.h says what each field means."""
from __future__ import annotations

import json
import os
from typing import Literal, NamedTuple, TypedDict


class WantedStep(TypedDict):
    name: str
    line: int
    module: str
    phase: str
    turn: int
    most_elements: int


class StepWatch(TypedDict):
    of: Literal["timeline", "tags", "recording", "audit"]
    keeps_values: bool
    stop_at: int | None
    finds_non_finite: bool
    # Each is a file and a line.
    mended_lines: list[list[str | int]]
    wanted: list[WantedStep]
    ends_after_wanted: bool


class VariedUses(TypedDict):
    cause: str
    level: int


class OutputWatch(TypedDict):
    # A file and a line.
    clear_at: list[str | int]


class Cut(TypedDict):
    output_lines: int
    error_lines: int
    captures: int


class Conditions(TypedDict):
    is_pinned: bool
    # By the name of each factor's cause.
    levels: dict[str, int]
    # What new blocks should hold, if this run's fill makes a canary.
    canary: int | None
    takes_turns: bool
    # The first and the last, if the run has a selection.
    selected_sites: list[int] | None
    varied_uses: VariedUses | None
    step_watch: StepWatch | None
    output_watch: OutputWatch | None
    cut: Cut | None
    compile_check: Literal["graphs", "calls", "cut-out"] | None


class Program(NamedTuple):
    is_module: bool
    name: str
    arguments: list[str]

    @property
    def is_suite(self) -> bool:
        return self.is_module and self.name == "pytest"


def read_conditions(run_folder: str) -> Conditions:
    with open(os.path.join(run_folder, "conditions.json"), "rb") as file:
        conditions: Conditions = json.load(file)
    return conditions


def read_program(run_folder: str) -> Program:
    """Not from JSON, since arguments are any bytes."""
    with open(os.path.join(run_folder, "arguments"), "rb") as file:
        kind, name, *arguments = map(os.fsdecode, file.read().split(b"\0"))
    return Program(kind == "module", name, arguments)
